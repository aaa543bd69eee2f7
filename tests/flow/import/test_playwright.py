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


class Form(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path != "/header":
            return super().do_GET()
        self.send_response(200)
        self.end_headers()
        self.wfile.write(self.headers.get("X-Shop", "none").encode())


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    """The path of a fresh trace, and what the page logged under Playwright. The site stays up meanwhile."""
    handler = functools.partial(Form, directory=HERE / "form")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        path = tmp_path_factory.mktemp("playwright") / "trace.zip"
        try:
            logs = subprocess.check_output(["node", HERE / "trace_order.js", shutil.which("chromium-headless-shell"),
                                            f"http://127.0.0.1:{server.server_port}/", path], timeout=120)
            yield path, json.loads(logs)
        finally:
            server.shutdown()


def test_a_real_trace_imports_and_does_what_playwright_did(trace, imported, logged):
    path, logs = trace
    run = imported(path.read_bytes())
    assert run.viewport == "800x600"
    assert [problem.split(":")[0] for problem in run.problems.values()] == [
        "left out the header X-Api-Key", "left out waitForSelector", "is a trial, so it only waits for the element",
        "left out setInputFiles"]
    assert "not-for-the-flow" not in run.text
    assert any(step.get("click", {}).get("within") == {"role": "listitem", "name": "Jam"} for step in run.steps
               if isinstance(step, dict) and isinstance(step.get("click"), dict))
    assert "# Fill in the form" in run.text
    assert run.seen["001.jpg"] in [zipfile.ZipFile(path).read(name) for name in zipfile.ZipFile(path).namelist()]

    # Retake has no file to upload.
    assert logged() == [line.replace(r"C:\\fakepath\\note.txt", "") for line in logs]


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
        *call(9, "click", selector="li >> internal:has-text=/a/"),
    ]))
    assert (run.viewport, run.flow["color_scheme"]) == ("1280x720", "dark")
    assert run.steps == [{"launch": START + "shop/cart"}, {"click": {"selector": '#list [data-testid="a"]'}},
                         {"click": {"role": "button", "name": 'Say "hi"'}}, {"click": "4,5"},
                         {"click": {"selector": "li", "nth": 5}}, {"expect": {"selector": "//h1", "hidden": True}},
                         {"evaluate": "scrollTo(0, 9)"}]
    assert list(run.problems) == ["line 11"]


def test_assertions_and_options(imported):
    def expect(number, expression, *texts, selector="#a", **params):
        return call(number, "expect", selector=selector, expression=expression, expectedText=list(texts), **params)

    options = {"hasTouch": True, "forcedColors": "active", "javaScriptEnabled": True,
               "httpCredentials": {"username": "ada", "password": "hunter2"}}
    run = imported(lines([
        {"type": "context-options", "options": options},
        *call(1, "goto", url=START),
        *expect(2, "to.have.text", {"string": " 2  items", "matchSubstring": True, "normalizeWhiteSpace": True},
                selector="internal:role=status"),
        *expect(3, "to.have.url", {"string": START + "cart"}, selector=":root"),
        *expect(4, "to.have.title", {"regexSource": r"^Shop \| .*s$"}, selector=":root"),
        *expect(5, "to.be.checked", expectedValue={"value": {"o": [{"k": "checked", "v": {"b": False}}]}}),
        *expect(6, "to.be.disabled", isNot=True),
        *expect(7, "to.have.count", expectedNumber=0),
        *expect(8, "to.have.attribute.value", {"string": "b"}, expressionArg="href"),
        *expect(9, "to.have.text.array", {"string": "x"}),
        *expect(10, "to.have.text", {"regexSource": r"\d+"}),
        *expect(11, "to.have.text", {"string": "x"}, isNot=True),
        *expect(12, "to.have.css", {"string": "red"}),
        *call(13, "tap", selector="#a"), *call(14, "click", selector="#a", force=True),
    ]))
    assert [step["expect"] for step in run.steps[1:-2]] == [
        {"role": "status", "has_text": "*2 items*"}, {"url": "/cart"}, {"title": "Shop | *s"},
        {"selector": "#a", "checked": False}, {"selector": "#a", "enabled": True}, {"selector": "#a", "count": 0},
        {"selector": "#a", "attributes": [{"name": "href", "value": "b"}]}, {"selector": "#a", "count": 1},
        {"selector": "#a", "nth": 1, "has_text": "x"}]
    assert run.steps[-1] == {"click": {"selector": "#a", "force": True}}
    assert (run.flow["touch"], run.flow["credentials"]) == (True, {"user": "ada", "env": "SITE_PASSWORD"})
    assert list(run.problems) == ["line 1", "line 11", "line 12", "line 13", "line 15"]
    assert "forcedColors" in run.problems["line 1"] and "hunter2" not in run.text


def test_version_3_writes_a_call_after_its_snapshots_which_give_the_viewport(imported):
    def action(number, start, owner, method, **params):
        return {"type": "action", "metadata": {"id": f"call@{number}", "startTime": start, "type": owner,
                                               "method": method, "params": params, "pageId": "page@1"}}

    html = ["HTML", {}, ["BODY", {}, ["P", {}], ["P", {"__playwright_target__": "action@call@2"}]]]
    run = imported(lines([
        {"version": 3, "type": "context-options", "options": {"noDefaultViewport": True}},
        action(1, 1, "Frame", "goto", url=START),
        {"type": "frame-snapshot", "snapshot": {"snapshotName": "action@call@2", "frameId": "frame@1", "html": html,
                                                "isMainFrame": True, "viewport": {"width": 700, "height": 500}}},
        action(4, 4, "Route", "fulfill", status=503, body="down", requestUrl=START + "api?t=1"),
        action(3, 3, "Page", "keyboardPress", key="Enter"),
        action(2, 2, "Frame", "click", selector="p:has-text('b')"),
    ]))
    assert (run.viewport, run.report["viewport_is_guess"], run.problems) == ("700x500", False, {})
    assert run.steps == [{"launch": START}, {"click": {"selector": "body > p:nth-of-type(2)"}}, {"press": "Enter"}]
    assert [(mock["request"], mock["status"], mock["body"]) for mock in run.flow["mocks"]] == [("/api", 503, "down")]
