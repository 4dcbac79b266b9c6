"""The built site, a server and a browser, shared by the tests of the site."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from filelock import FileLock
from playwright.sync_api import expect

import accessibility
import other_browsers
from running_code import RUN_JOB, START_WORKER
from sitegen.faults import SetupError
from sitegen.tools.browser import chromium, serve
from sitegen.tools.node import CHECKOUT

expect.set_options(timeout=60_000)  # A busy machine is slow, not wrong.

MARKS = {"browser": {"browser", "firefox", "other_browser"}, "build": {"site_dir"}}
CHROMIUM_FLAGS = [
    # Leaves it nothing to reach but loopback. A route could too, but would turn off its caches.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # Optimises only the hottest of Python's WebAssembly, since a test ends before the rest pays.
    "--js-flags=--wasm-tiering-budget=130000000",
]
# The other blocks are hidden while the page is parsed, and gone before its modules run.
KEEP_ONLY = """(kept) => {
    const others = `article > :not(${kept}, :has(${kept}))`;
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`${others} {display: none !important}`);
    document.adoptedStyleSheets = [sheet];
    document.addEventListener("readystatechange", () => {
        for (const block of document.querySelectorAll(others)) block.remove();
        document.adoptedStyleSheets = [];
    }, {once: true});
}"""


def pytest_itemcollected(item):
    """Mark a test by the fixtures that it uses, so that no author has to."""
    for mark, fixtures in MARKS.items():
        if fixtures.intersection(getattr(item, "fixturenames", ())):
            item.add_marker(mark)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Start with a test that needs the site, so that it builds while other workers have work."""
    if needing := [item for item in items if "site_dir" in getattr(item, "fixturenames", ())]:
        items.remove(needing[0])
        items.insert(0, needing[0])


@contextmanager
def installed():
    """Skips a test whose browser is missing, except in CI."""
    try:
        yield
    except SetupError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture(scope="session")
def site_dir(tmp_path_factory, worker_id):
    """The site that BETAHAT_SITE names, or else one built once for all the workers."""
    if built := os.environ.get("BETAHAT_SITE"):
        return Path(built).resolve()
    shared = tmp_path_factory.getbasetemp()
    folder = (shared if worker_id == "master" else shared.parent) / "site"
    done = folder.with_suffix(".built")
    with FileLock(folder.with_suffix(".lock")):
        if not done.exists():
            strict = "--no-strict" if os.environ.get("BETAHAT_PAGES") else "--strict"
            command = [sys.executable, "-m", "mkdocs", "build", strict, "-d", folder]
            subprocess.run(command, cwd=CHECKOUT, check=True)
            done.touch()
    return folder


@pytest.fixture(scope="session")
def site_url(site_dir):
    """The home page's address, on loopback and under a sub-path. It ends with a slash."""
    with serve(site_dir) as url:
        yield url


# Not for the session: Playwright holds the thread's event loop, which other tests may need.
@pytest.fixture(scope="module")
def browser():
    with installed(), chromium(*CHROMIUM_FLAGS) as launched:
        yield launched


@pytest.fixture
def firefox(site_url, tmp_path_factory):
    """A `Tab` of Firefox, with empty storage."""
    with installed(), other_browsers.firefox(site_url, tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


@pytest.fixture(params=[other_browsers.firefox, other_browsers.webkit])
def other_browser(request, site_url, tmp_path_factory):
    """Runs a test twice: with a `Tab` of Firefox, and with one of WebKit."""
    with installed(), request.param(site_url, tmp_path_factory.mktemp("browser")) as tab:
        yield tab


@pytest.fixture
def complaints():
    """Foreign requests and console errors. A test that expects some removes them."""
    found = []
    yield found
    assert found == []


@pytest.fixture(scope="module")
def new_page(browser, site_url):
    """`new_page(complaints, width=375)` gives a blank page, which adds to that list."""
    foreign = re.compile(rf"^(?!{re.escape(site_url.rsplit('/', 3)[0])}/)(http|ws)")

    def make(complaints, *, width=1280, **options):
        def note_request(request):
            if foreign.match(request.url):
                complaints.append(f"request to {request.url}")

        def note_message(message):
            if message.type == "error":
                complaints.append(f"console: {message.text} {message.location['url']}")

        context = browser.new_context(viewport={"width": width, "height": 800}, **options)
        context.on("request", note_request)
        page = context.new_page()
        page.on("console", note_message)
        page.on("pageerror", lambda error: complaints.append(f"exception: {error}"))
        return page

    return make


@pytest.fixture
def visit(new_page, site_url, complaints):
    """`visit("learn/ridge/", width=375, color_scheme="dark")` gives a loaded Playwright page.

    With `only`, a selector, the article keeps just the blocks that hold it, which is far quicker.
    Other keywords go to `Browser.new_context`. Each visit starts with empty storage.
    """
    contexts = []

    def open_page(path, *, only=None, **options):
        page = new_page(complaints, **options)
        contexts.append(page.context)
        if only:
            page.add_init_script(f"({KEEP_ONLY})({json.dumps(only)})")
        page.goto(site_url + path)
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture(scope="session")
def axe(site_dir):
    """`axe(page)` lists the serious and critical violations: in all, or `within` a selector."""
    return accessibility.violations


@pytest.fixture(scope="module")
def run_in_browser(new_page, site_url):
    """`run_in_browser(code=...)` lists the messages of a job. The jobs share one Python."""
    complaints = []
    page = new_page(complaints)
    page.goto(site_url)
    worker = page.evaluate_handle(START_WORKER, f"{site_url}assets/built/run/worker.js")

    def run(**job):
        complaints.clear()
        messages = json.loads(worker.evaluate(RUN_JOB, job))
        assert complaints == []
        return messages

    yield run
    page.context.close()
