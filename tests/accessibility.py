"""Runs axe on a page of Playwright's."""

from sitegen.tools.node import MODULES

# However little it is asked to check, axe measures every element of the page, and most of those
# are inside formulas. So the blocks that it is not checking go without their formulas meanwhile.
RUN = """async (within) => {
    const formulas = [...document.querySelectorAll("article > *")]
        .filter((block) => !block.closest(within) && !block.querySelector(within))
        .flatMap((block) => [...block.querySelectorAll("mjx-container")])
        .map((formula) => [formula, [...formula.childNodes]]);
    for (const [formula] of formulas) formula.replaceChildren();
    // The drawing of a formula is hidden from screen readers.
    const context = {include: [within], exclude: ["mjx-math"]};
    const lesser = axe._audit.rules.filter(({impact}) => ["minor", "moderate"].includes(impact));
    const rules = Object.fromEntries(lesser.map(({id}) => [id, {enabled: false}]));
    const options = {rules, resultTypes: ["violations"], selectors: false};
    const {violations} = await axe.run(context, options);
    for (const [formula, parts] of formulas) formula.append(...parts);
    return violations.flatMap(({id, nodes}) => nodes.map((node) => `${id}: ${node.html}`));
}"""


def violations(page, within="html"):
    if not page.evaluate("'axe' in window"):
        script = (MODULES / "axe-core/axe.min.js").read_text(encoding="utf-8")
        page.evaluate(f"() => {{ {script}\n}}")  # A page may forbid script elements.
    return page.evaluate(RUN, within)
