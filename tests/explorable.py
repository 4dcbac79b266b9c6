"""Operates a figure that moves, and reads it as a reader would: against its own tick labels."""

import json
import re
from dataclasses import dataclass

import numpy as np

from sitegen.render.page import page_path
from sitegen.tools.node import CHECKOUT

# For each figure, the address of a page that shows it.
PAGES = {
    name: page_path(file.relative_to(CHECKOUT / "docs").as_posix())
    for file in sorted((CHECKOUT / "docs").rglob("*.md"))
    for name in re.findall(r"^/// explorable \| (\S+)", file.read_text("utf-8"), re.MULTILINE)
}

LOOK = """(live) => {
    const index = (parent, selector, key, read) => Object.fromEntries(
        [...parent.querySelectorAll(selector)].map((each) => [each.getAttribute(key), read(each)]));
    const centre = (dot) => `${dot.getAttribute("cx")},${dot.getAttribute("cy")}`;
    const shapes = (mark) => [...mark.children].map((one) => one.getAttribute("d") ?? centre(one));
    const ticks = (chart, axis) => [...chart.querySelectorAll(`.tick-${axis}`)].map((tick) => {
        const {e, f} = tick.transform.baseVal[0].matrix;
        return [axis === "x" ? e : f, tick.textContent];
    });
    const written = (input) => input.closest(".slider").querySelector(".value").textContent;
    const label = (text) => [text.textContent, text.style.fill];
    return JSON.stringify({
        settings: index(live, "[type=range]", "name", (input) => written(input)),
        readouts: index(live, "[data-readout]", "data-readout", (value) => value.textContent),
        charts: index(live, "[data-chart]", "data-chart", (chart) => ({
            marks: index(chart, "[data-mark]", "data-mark", shapes),
            labels: [...chart.querySelectorAll(".chart-label")].map(label),
            xLabel: chart.querySelector(".axis-title:last-child")?.textContent ?? "",
            x: ticks(chart, "x"),
            y: ticks(chart, "y"),
        })),
    });
}"""


def number(text):
    return float(re.search(r"-?[\d.]+", text.replace("−", "-").replace(",", ""))[0])


@dataclass
class View:
    """All that a figure shows at one moment."""

    settings: dict
    readouts: dict
    charts: dict

    def setting(self, name):
        """The value that is written beside a slider."""
        return number(self.settings[name])

    def assert_reads(self, name, expected):
        """The read-out is `expected`, rounded to as many decimals as it shows."""
        text = self.readouts[name]
        decimals = len(re.search(r"\d(?:\.(\d+))?(?![\d,.])", text)[1] or "")
        assert abs(number(text) - expected) <= 0.51 * 10.0**-decimals, (name, text, expected)

    def shapes(self, chart, mark, *, log=False):
        """The points of each shape of a mark: in the axes' units, or in pixels without axes."""
        drawn = self.charts[chart]
        shapes = [
            np.array(re.findall(r"([-\d.e]+),([-\d.e]+)", shape), dtype=float)
            for shape in drawn["marks"][mark]
        ]
        if not drawn["x"]:
            return shapes
        x, y = _ruler(drawn["x"], log), _ruler(drawn["y"], log=False)
        return [np.column_stack([x(shape[:, 0]), y(shape[:, 1])]) for shape in shapes]

    def points(self, chart, mark, *, log=False):
        """All the points of a mark, one a row."""
        return np.vstack([np.empty((0, 2)), *self.shapes(chart, mark, log=log)])


class Explorable:
    """A figure on its own page, without the text round it unless `whole_page`."""

    def __init__(self, visit, name, *, suffix="", whole_page=False, **options):
        self.selector = f'[data-explorable="{name}"]'
        only = None if whole_page else self.selector
        self.page = visit(PAGES[name] + suffix, only=only, **options)
        self.root = self.page.locator(self.selector)
        self.live = self.root.locator(".live")
        self.element = self.page.wait_for_selector(f"{self.selector} .live")
        self.page.evaluate("document.fonts.ready")

    def look(self):
        return View(**json.loads(self.element.evaluate(LOOK)))

    def all(self, selector):
        return self.element.query_selector_all(selector)

    def press_button(self, label):
        self.live.get_by_role("button", name=label, exact=True).press("Enter")

    def drag(self, target, start, by, *, hand):
        """Drag from a place in `target`, given as shares of its size, by so many pixels."""
        target.evaluate("target => target.scrollIntoView({block: 'center'})")
        box = target.bounding_box()
        origin = np.array([box["x"], box["y"]]) + np.multiply(start, [box["width"], box["height"]])
        path = np.linspace(origin, origin + by, 5).tolist()
        if hand == "mouse":
            self.page.mouse.move(*path[0])
            self.page.mouse.down()
            self.page.mouse.move(*path[-1], steps=4)
            self.page.mouse.up()
            return
        # Playwright's own touchscreen can only tap.
        session = self.page.context.new_cdp_session(self.page)
        touches = [[{"x": x, "y": y}] for x, y in path] + [[]]
        kinds = ["touchStart", *4 * ["touchMove"], "touchEnd"]
        for kind, points in zip(kinds, touches, strict=True):
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        session.detach()
        self.page.evaluate("new Promise(requestAnimationFrame)")


def _ruler(ticks, log):
    pixels, values = np.array([(pixel, number(text)) for pixel, text in ticks]).T
    line = np.polynomial.Polynomial.fit(pixels, np.log(values) if log else values, 1)
    return (lambda at: np.exp(line(at))) if log else line
