"""Traces of Playwright, made by the real one."""

import functools
import http.server
import json
import shutil
import subprocess
import threading
import zipfile
from pathlib import Path

import pytest
from runs import START, lines

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    """The path of a fresh trace, and what the page logged under Playwright. The site stays up meanwhile."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=HERE / "form")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        path = tmp_path_factory.mktemp("playwright") / "trace.zip"
        try:
            logs = subprocess.check_output(["node", HERE / "trace_order.js", shutil.which("chromium-headless-shell"),
                                            f"http://127.0.0.1:{server.server_port}/", path], timeout=120)
            yield path, json.loads(logs)
        finally:
            server.shutdown()


def test_a_real_trace_imports_and_does_what_playwright_did(trace, imported, retake, tmp_path):
    path, logs = trace
    run = imported(path.read_bytes())
    assert run.viewport == "800x600"
    assert list(run.problems.values()) == ["left out setInputFiles: the trace does not hold the files"]
    assert "# Fill in the form" in run.text
    assert run.seen["001.jpg"] in [zipfile.ZipFile(path).read(name) for name in zipfile.ZipFile(path).namelist()]

    retake("record", "run.yaml", "-o", "run.retake")
    retake("export", "run.retake", "-o", "run")
    steps = [record["step"]
             for record in json.loads((tmp_path / "run/transcript.json").read_text())["records"] if "step" in record]
    ours = [entry["text"] for step in steps
            for entry in step.get("logs", []) if entry["source"] == "LOG_SOURCE_CONSOLE"]
    # Retake focuses a field by clicking it, and has no file to upload.
    assert [line for line in ours if line not in ["click note false", "click name false"]] == [
        line.replace(r"C:\\fakepath\\note.txt", "") for line in logs]


def call(number, method, owner="Frame", point=None, **params):
    rows = [{"type": "before", "callId": f"call@{number}", "class": owner, "method": method, "params": params}]
    return rows + [{"type": "input", "callId": f"call@{number}", "point": point}] * bool(point)


def test_without_snapshots_a_locator_becomes_css_words_or_a_point(imported):
    run = imported(lines([
        {"type": "context-options", "options": {"baseURL": START + "shop/", "colorScheme": "dark"}},
        *call(1, "goto", url="cart"),
        *call(2, "click", "Test", selector="#twice"),
        *call(3, "click", selector='#list >> internal:testid=[data-testid="a"s] >> nth=0'),
        *call(4, "click", selector='internal:role=button[name="Say \\"hi\\""i]'),
        *call(5, "click", selector="li >> nth=3", point={"x": 4, "y": 5}),
        *call(6, "click", selector="li >> nth=4"),
        *call(7, "expect", selector="//h1", expression="to.be.visible", isNot=True),
        *call(8, "evaluateExpression", expression="scrollTo(0, 9)"),
    ]))
    assert (run.viewport, run.flow["color_scheme"]) == ("1280x720", "dark")
    assert run.steps == [{"launch": START + "shop/cart"}, {"click": {"selector": '#list [data-testid="a"]'}},
                         {"click": {"text": 'Say "hi"'}}, {"click": "4,5"},
                         {"wait_for": {"selector": "//h1", "hidden": True}}]
    assert list(run.problems) == ["line 8", "line 10"]
