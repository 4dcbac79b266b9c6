"""How the browser tests run code: through a sample's buttons, or straight in the worker."""

from playwright.sync_api import expect

from sitegen.tools.node import CHECKOUT

CHAPTER = "learn/polynomial-experiment/"
PROBLEM = "problems/exact-risk/"
SOLUTION = (CHECKOUT / "scripts/problems/exact_risk/solution.py").read_text(encoding="utf-8")
PATIENCE = 120_000  # milliseconds, for Python to start on a busy machine

START_WORKER = "(script) => new Worker(script, {type: 'module'})"
RUN_JOB = """(worker, job) => new Promise((resolve, reject) => {
    const messages = [];
    worker.onerror = reject;
    worker.onmessage = ({data}) => {
        messages.push(data);
        if (data.kind === "end") resolve(JSON.stringify(messages));
        if (data.kind === "broken") reject(new Error(data.text));
    };
    worker.postMessage(job);
})"""


class Sample:
    def __init__(self, page, name=None):
        self.page = page
        self.root = page.locator(f"#code-{name}" if name else ".runnable").first
        self.editor = self.root.get_by_role("textbox", name="Python code")
        self.output = self.root.get_by_role("group", name="Output", include_hidden=True)
        self.status = self.root.get_by_role("status", include_hidden=True)

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def write(self, code):
        if PROBLEM not in self.page.url and not self.editor.count():
            self.button("Edit").click()
        self.editor.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)

    def run(self, code=None, *, button="Run", says="Finished."):
        if code is not None:
            self.write(code)
        self.button(button).click()
        self.wait_until_it_says(says)

    def wait_until_it_says(self, words):
        expect(self.status).to_contain_text(words, timeout=PATIENCE)

    def code(self):
        self.editor.wait_for()
        return "\n".join(self.editor.locator(".cm-line").all_text_contents())
