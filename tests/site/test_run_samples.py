"""Every runnable sample and every solution of the site, run by its Pyodide worker.

A sample's printed output is its native output, since the pages are doctests.
"""

import doctest
import html
import json
import re

import numpy as np

from sitegen.content.syntax import blocks
from sitegen.pyodide import console
from sitegen.pyodide.samples import runnable_code
from sitegen.render.page import page_path
from sitegen.tools.node import CHECKOUT

DOCS = CHECKOUT / "docs"
CORE = [
    "prerequisites",
    "least-squares",
    "bias-variance",
    "ridge",
    "lasso",
    "ridge-versus-lasso",
    "polynomial-experiment",
]


def samples():
    """The page, the plain code and the doctest of each runnable sample."""
    return [
        (page.relative_to(DOCS).as_posix(), code, block.body)
        for page in sorted(DOCS.rglob("*.md"))
        for block in blocks(page.read_text(encoding="utf-8"))
        if block.kind == "pycon" and (code := runnable_code(block))
    ]


def text(messages, kind):
    return "".join(message["text"] for message in messages if message["kind"] == kind)


def matches(messages, transcript):
    examples = doctest.DocTestParser().get_examples(transcript)
    flags = sum({flag for example in examples for flag, on in example.options.items() if on})
    same = doctest.OutputChecker().check_output
    printed = "".join(example.want for example in examples if not example.exc_msg)
    if raised := examples[-1].exc_msg:
        ended_well = same(f"...\n{raised}", text(messages, "error"), flags | doctest.ELLIPSIS)
    else:
        ended_well = messages[-1]["outcome"] == "finished" and not text(messages, "error")
    return ended_well and same(printed, text(messages, "output"), flags)


def plotted(messages):
    plots = [message for message in messages if message["kind"] == "plot"]
    return [value for plot in plots for one in plot["series"] for value in one["x"] + one["y"]]


def run_natively(code):
    messages = []
    console.run(code, None, messages.append)
    return [json.loads(message) for message in messages]


def test_the_site_offers_each_sample_and_covers_the_core_path(site_dir):
    found = samples()
    assert len(found) >= 15
    assert {f"learn/{chapter}.md" for chapter in CORE} <= {page for page, *_ in found}
    for page, code, _ in found:
        built = (site_dir / page_path(page) / "index.html").read_text(encoding="utf-8")
        assert code in map(html.unescape, re.findall(r'data-code="([^"]*)"', built)), page


def test_each_sample_gives_its_native_output(run_in_browser):
    differences, plots = [], 0
    # Backwards, so that no sample can lean on the one above it.
    for page, code, transcript in reversed(samples()):
        messages = run_in_browser(code=code)
        if not matches(messages, transcript):
            shown = "".join(text(messages, kind) for kind in ("output", "error", "end"))
            differences.append(f"{page}\n{transcript}\nIn the browser:\n{shown}")
        if values := plotted(messages):
            plots += 1
            native = plotted(run_natively(code))
            np.testing.assert_allclose(values, native, atol=1e-8, err_msg=page)
    assert not differences, "\n\n".join(differences)
    assert plots >= 2


def test_inference_gives_its_native_numbers(run_in_browser):
    code = """
import betahat as bh
data = bh.datasets.diabetes()
fit = bh.ols(data.X, data.y)
summary = fit.summary()
test = bh.f_test(bh.ols(data.X[:, :4], data.y), fit)
print(*summary.p_values, *summary.intervals.flat, *fit.interval(data.X[:3]).flat, test.p_value)
"""
    messages = run_in_browser(code=code)
    assert messages[-1]["text"] == "Finished."
    found, native = (
        np.array(text(run, "output").split(), float) for run in (messages, run_natively(code))
    )
    assert found.size == 11 + 22 + 6 + 1
    np.testing.assert_allclose(found, native, rtol=1e-8)


def test_each_solution_passes_and_each_starter_fails(run_in_browser):
    files = sorted(CHECKOUT.glob("scripts/problems/*/s*.py"))
    assert files
    for file in files:
        messages = run_in_browser(code=file.read_text("utf-8"), problem=file.parent.name)
        verdict = messages[-1]
        assert (verdict["outcome"] == "correct") == (file.stem == "solution"), (file, messages[-2:])
