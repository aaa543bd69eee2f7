"""Histories of browser-use, and recordings of the DevTools Recorder."""

from runs import START, b64, png

FIELD = {"x_path": "html/body/form/input[2]"}
FIELD_CSS = "html > body > form > input:nth-of-type(2)"


def turn(*actions, elements=(), url=START, **state):
    return {"model_output": {"next_goal": "Go on.", "action": list(actions)},
            "state": {"url": url, "interacted_element": list(elements), **state}}


def test_browser_use_finds_elements_by_their_place_in_the_step(imported):
    run = imported({"history": [
        turn({"navigate": {"url": START, "new_tab": False}}, url="about:blank", screenshot=b64(png(4, 4))),
        {"model_output": None, "state": {"url": START, "screenshot": b64(png(1200, 700))}},
        turn({"wait": {"seconds": 1}}, {"input": {"index": 7, "text": "tea"}}, {"send_keys": {"keys": "Enter"}},
             elements=[None, FIELD, None]),
        turn({"click": {"index": 9}}, {"click": {"coordinate_x": 4, "coordinate_y": 5}},
             {"scroll": {"down": False, "pages": 0.5}}),
        turn({"input": {"index": 1, "text": "<secret>shop_pin</secret>"}}, elements=[FIELD]),
        turn({"search": {"query": "a&b c"}}, {"extract": {"query": "prices"}}, {"done": {"text": "No tea."}}),
    ]})
    assert run.steps == [
        {"launch": START}, {"wait": "1s"}, {"fill": {"selector": FIELD_CSS, "value": "tea"}},
        {"press": "Enter"},
        {"click": "4,5"}, {"scroll_up": 350}, {"fill": {"selector": FIELD_CSS, "env": "SHOP_PIN"}},
        {"navigate": "https://duckduckgo.com/?q=a%26b+c"}]
    assert (run.viewport, list(run.seen)) == ("1200x700", ["001.png"])
    assert list(run.problems) == ["history[3].model_output.action[0]", "history[5].model_output.action[1]"]
    assert "# No tea." in run.text


def test_an_old_browser_use_history_starts_at_its_first_state(imported, tmp_path):
    (tmp_path / "screenshots").mkdir()
    (tmp_path / "screenshots/step_1.png").write_bytes(png(640, 480))
    click = {"click_element_by_index": {"index": 3}, "done": None}
    cut_short = {**turn(click, {"go_back": {}}, elements=[{"xpath": "html/body/a"}],
                        screenshot_path="C:\\run\\step_1.png"),
                 "result": [{"is_done": False}], "metadata": {"step_number": 1}}
    run = imported({"history": [cut_short, turn({"scroll_down": {"amount": None}})]})
    assert run.steps == [{"launch": START}, {"click": {"selector": "html > body > a"}}, {"scroll_down": 480}]
    assert run.seen == {"001.png": png(640, 480)}
    assert "never ran" in run.problems["history[0].model_output.action[1]"]


def test_devtools_recorder(imported):
    def keys(*events):
        return [{"type": "keyDown" if event[0] == "+" else "keyUp", "key": event[1:]} for event in events]

    run = imported({"title": "Buy", "steps": [
        {"type": "setViewport", "width": 812, "height": 609, "deviceScaleFactor": 2},
        {"type": "navigate", "url": START},
        {"type": "click", "selectors": [["aria/Buy"], ["my-shop", "#buy"]], "offsetX": 10.8, "offsetY": 3,
         "button": "secondary"},
        {"type": "doubleClick", "selectors": ['aria/Tea[role="link"]'], "offsetX": 1, "offsetY": 1},
        {"type": "hover", "selectors": [["text/Jam"], ['xpath///*[@id="jam"]']]},
        {"type": "change", "selectors": [["pierce/#name"]], "value": ""},
        *keys("+Control", "+a", "-a", "-Control", "+Tab", "-Tab", "-x"),
        {"type": "scroll", "y": 300},
        {"type": "waitForElement", "selectors": [".busy"], "operator": "==", "count": 0},
        {"type": "waitForExpression", "expression": "ready"},
        {"type": "setViewport", "width": 400, "height": 609},
        {"type": "close"},
    ]})
    assert (run.viewport, run.flow["scale_factor"]) == ("812x609", 2)
    assert run.steps == [
        {"launch": START},
        {"click": {"selector": "my-shop #buy", "or": [{"text": "Buy"}], "offset": "10,3", "button": "right"}},
        {"click": {"role": "link", "name": "Tea", "count": 2}},
        {"hover": {"selector": '//*[@id="jam"]', "or": [{"text": "Jam"}]}},
        {"fill": {"selector": "#name", "value": ""}}, {"press": "Control+a"}, {"press": "Tab"}, {"scroll_to": "0,300"},
        {"wait_for": {"selector": ".busy", "hidden": True}},
        {"evaluate": "async () => { while (!await (ready)) await new Promise(requestAnimationFrame) }"},
        {"resize": "400x609"}, "close"]
    assert run.problems == {}


def test_a_recorder_step_goes_on_by_another_selector(imported, page, logged, retake, tmp_path):
    page("""<button id=new onclick="console.log('buy', matchMedia('(pointer: coarse)').matches)">Buy</button>
      <input aria-label=Name oninput="console.log(value)"><a href="/?popup" target=_blank>More</a>
      <p onclick="console.log(location.search || 'main')">Where""")
    where = {"type": "click", "selectors": [["p"]]}
    run = imported({"steps": [
        {"type": "setViewport", "width": 400, "height": 300, "hasTouch": True}, {"type": "navigate", "url": "/"},
        {"type": "click", "selectors": [['aria/Buy[role="button"]'], ["#old"], ["xpath///main/button"]]},
        {"type": "change", "selectors": [["#name"], ["aria/Name"]], "value": "Ada"},
        {"type": "waitForElement", "selectors": [["#old"], ["text/Buy"]], "operator": "==", "count": 1,
         "attributes": {"id": "new"}},
        {"type": "click", "selectors": [["a"]]}, {**where, "target": "http://retake.localhost/?popup"},
        {**where, "target": "main"}, {"type": "close", "target": "http://retake.localhost/?popup"}, where,
        {"type": "customStep", "name": "own"}]})
    assert list(run.problems) == ["steps[10]"]
    assert logged() == ["buy true", "Ada", "?popup", "main", "main"]

    for step, message in [('{selector: "#a", or: [{at: "1,1"}]}', "only names the element"),
                          ('{selector: "#a", or: [{selector: "#b"}]}', "matches #a or its alternatives")]:
        (tmp_path / "bad.yaml").write_text(f"steps:\n  - launch: /\n  - click: {step}\n")
        assert message in retake("record", "bad.yaml", "-o", "bad.retake", status=2).stderr


def test_browser_use_through_shadow_roots_with_secrets_and_scaled_points(imported, page, logged, tmp_path):
    page("""<div><template shadowrootmode=open><slot></slot><button id=inner onclick="console.log('inner')">In</button>
      </template><button onclick="console.log('light')">Out</button></div>
      <input onchange="console.log(value === 'x-ada.lovelace@example.com')">
      <script>onclick = (event) => event.y > 99 && console.log(event.x, event.y)</script>""")
    scaled = {**turn({"click": {"coordinate_x": 100, "coordinate_y": 100}}),
              "result": [{"metadata": {"click_x": 150, "click_y": 200}}]}
    run = imported({"history": [
        turn({"click": {"index": 5}}, elements=[{"x_path": "html/body/div/button", "attributes": {"id": "inner"}}]),
        turn({"input": {"index": 6, "text": "x-<secret>login</secret>@example.com"}},
             elements=[{"x_path": "html/body/input", "attributes": {"id": "made-up"}}]),
        scaled, turn({"click": {"coordinate_x": 200, "coordinate_y": 60}}),
        turn({"navigate": {"url": START + "?key=<secret>key</secret>"}})]}, "--url", "/")
    assert list(run.problems.values()) == ["left out navigate: a flow cannot put a secret into a URL"]
    assert logged(LOGIN="ada.lovelace") == ["inner", "true", "150 200", "300 120"]
    assert b"lovelace" not in (tmp_path / "run.retake").read_bytes()
