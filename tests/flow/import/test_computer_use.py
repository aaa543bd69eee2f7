"""Runs of the computer use tools of Anthropic, OpenAI and Gemini."""

import base64
import json

import pytest
from runs import START, b64, lines, png


def anthropic(action, id="t", **arguments):
    return {"type": "tool_use", "id": id, "name": "computer", "input": {"action": action, **arguments}}


def member(toolset, name, id="t", **arguments):
    return {"type": "tool_use", "id": id, "toolset_name": toolset, "name": name, "input": arguments}


def browser(name, **arguments):
    return member("browser", name, id=name, **arguments)


def at(x, y):
    return {"type": "coordinate", "x": x, "y": y}


def openai(kind, **arguments):
    return {"type": "computer_call", "status": "in_progress", "action": {"type": kind, **arguments}}


def gemini(name, **arguments):
    return {"function_call": {"name": name, "args": arguments}}


ACTIONS = [
    (anthropic("left_click", coordinate=[4, 5], text="ctrl+shift"),
     [{"click": {"at": "4,5", "modifiers": ["ctrl", "shift"]}}]),
    (anthropic("right_click", coordinate="[4, 5]"), [{"click": {"at": "4,5", "button": "right"}}]),
    ([anthropic("mouse_move", coordinate=[4, 5]), anthropic("triple_click"),
      anthropic("left_click_drag", coordinate=[9, 9])],
     [{"hover": "4,5"}, {"click": {"at": "4,5", "count": 3}}, {"drag": {"from": "4,5", "to": "9,9"}}]),
    ([anthropic("left_mouse_down"), anthropic("left_mouse_up")], ["mouse_down", "mouse_up"]),
    (anthropic("scroll", coordinate=[4, 5], scroll_direction="up", scroll_amount=3),
     [{"wheel": {"at": "4,5", "delta_y": -360}}]),
    (anthropic("key", text="Page_Down ctrl+a"), [{"press": "Page_Down"}, {"press": "ctrl+a"}]),
    (anthropic("hold_key", text="shift", duration=1.5), [{"press": {"key": "shift", "hold": "1500ms"}}]),
    (anthropic("wait", duration=2), [{"wait": "2s"}]),
    (member("computer", "left_click", coordinate=[4, 5]), [{"click": "4,5"}]),
    (member("computer", "key", text="Tab", repeat=3), [{"press": "Tab"}] * 3),
    (member("computer", "scroll", scroll_direction="down", scroll_amount=1, text="shift"),
     [{"wheel": {"delta_y": 120, "modifiers": ["shift"]}}]),
    (browser("double_click", target=at(4, 5), modifiers="ctrl"),
     [{"click": {"at": "4,5", "count": 2, "modifiers": ["ctrl"]}}]),
    ([browser("scroll", target=at(4, 5), scroll_direction="down"), browser("navigate", url="back")],
     [{"wheel": {"at": "4,5", "delta_y": 360}}, "back"]),
    (browser("left_click_drag", target=at(9, 9), **{"from": at(4, 5)}), [{"drag": {"from": "4,5", "to": "9,9"}}]),
    (openai("click", button="wheel", x=4, y=5), [{"click": {"at": "4,5", "button": "middle"}}]),
    (openai("click", button="back", x=4, y=5), ["back"]),
    (openai("scroll", x=4, y=5, scroll_x=7, scroll_y=-90), [{"wheel": {"at": "4,5", "delta_x": 7, "delta_y": -90}}]),
    (openai("drag", path=[{"x": 1, "y": 2}, {"x": 3, "y": 4}, [5, 6]]),
     [{"drag": {"from": "1,2", "to": "5,6", "via": ["3,4"]}}]),
    ({"type": "computer_call", "action": None,
      "actions": [{"type": "type", "text": "no"}, {"type": "keypress", "keys": ["CTRL", "A"]}]},
     [{"type": "no"}, {"press": "CTRL+A"}]),
    (gemini("type_text_at", x=500, y=250, text="abc", press_enter=True),
     [{"click": "720,225"}, {"press": "Control+a"}, {"type": "abc\n"}]),
    (gemini("type_text_at", x=0, y=1000, text="abc", clear_before_typing=False), [{"click": "0,899"}, {"type": "abc"}]),
    (gemini("scroll_at", x=500, y=500, direction="left", magnitude=100),
     [{"wheel": {"at": "720,450", "delta_x": -144}}]),
    (gemini("scroll", x=500, y=500, direction="down", magnitude_in_pixels=100),
     [{"wheel": {"at": "720,450", "delta_y": 100}}]),
    (gemini("drag_and_drop", x=100, y=100, destination_x=200, destination_y=200),
     [{"drag": {"from": "144,90", "to": "288,180"}}]),
    (gemini("drag_and_drop", start_x=100, start_y=100, end_x=200, end_y=200),
     [{"drag": {"from": "144,90", "to": "288,180"}}]),
    ([gemini("key_down", key="Shift"), gemini("press_key", key="Tab"), gemini("key_up", key="Shift")],
     [{"press": "Shift+Tab"}]),
    ({"type": "function_call", "name": "hotkey", "arguments": {"keys": ["Control", "c"]}}, [{"press": "Control+c"}]),
]


@pytest.mark.parametrize("calls, steps", ACTIONS)
def test_actions(imported, calls, steps):
    run = imported(calls, "--url", START)
    assert (run.steps, run.problems) == ([{"launch": START}, *steps], {})


def test_a_run_with_no_start_asks_for_one(refused):
    assert "--url" in refused([anthropic("screenshot"), anthropic("left_click", coordinate=[4, 5])])


def test_the_address_bar_becomes_a_navigation(imported):
    run = imported([anthropic("key", text="ctrl+l"), anthropic("type", text=START), anthropic("key", text="Return"),
                    anthropic("key", text="ctrl+l"), anthropic("type", text=START + "next\n")])
    assert run.steps == [{"launch": START}, {"navigate": START + "next"}]


def test_an_offset_takes_the_browsers_frame_away(imported):
    request = {"tools": [{"name": "computer", "display_width_px": 1280, "display_height_px": 800}], "messages": [
        {"role": "assistant",
         "content": [anthropic("left_click", coordinate=[300, 50]), anthropic("zoom", region=[0, 0, 9, 9]),
                     anthropic("left_click", coordinate=[300, 200])]}]}
    run = imported(request, "--url", START, "--offset", "10,120")
    assert (run.viewport, run.steps[1:]) == ("1270x680", [{"click": "290,80"}])
    assert list(run.problems) == ["messages[0].content[0]", "messages[0].content[1]"]


def test_a_guessed_viewport_holds_every_point(imported):
    run = imported([{"action": "left_click", "coordinate": [1300, 20]}, {"action": "type", "text": "a"}], "--url",
                   START)
    assert (run.viewport, run.report["viewport_is_guess"]) == ("1366x768", True)
    assert run.steps[1:] == [{"click": "1300,20"}, {"type": "a"}]


def test_a_log_of_requests_gives_each_call_once(imported):
    """Each request repeats the history, and Gemini's calls have no id."""
    history, log = [{"role": "user", "parts": [{"text": "Scroll twice"}]}], []
    for shade in range(3):
        turn = {"role": "model", "parts": [{"text": f"Turn {shade}"},
                                           {"functionCall": {"name": "click_at", "args": {"x": 500, "y": 500}}}]}
        log.append({"response": {"candidates": [{"content": turn}]}, "request": {"contents": list(history)}})
        data = base64.urlsafe_b64encode(png(800, 600, shade)).decode()
        history += [json.loads(json.dumps(turn).replace('"x": 500, "y": 500', '"y": 500.0, "x": 500')),
                    {"role": "user",
                     "parts": [{"functionResponse": {"name": "click_at", "parts": [{"inlineData": {"data": data}}]}}]}]
    run = imported(lines(log), "--url", START)
    assert run.steps[1:] == [{"click": "400,300"}] * 3
    assert run.seen == {"002.png": png(800, 600, 0), "003.png": png(800, 600, 1)}
    assert run.text.count("# Turn") == 3


def test_gemini_starts_where_its_browser_opened(imported):
    opened = {"role": "user",
              "parts": [{"function_response": {"name": "open_web_browser", "response": {"url": START}}}]}
    run = imported([gemini("open_web_browser"), opened, gemini("go_back"), gemini("long_press", x=1, y=1)])
    assert run.steps == [{"launch": START}, "back"]
    assert run.problems == {"[3]": "left out long_press: Retake has no such action"}
    assert imported([gemini("open_web_browser"), gemini("navigate", url=START)]).steps == [{"launch": START}]


def test_openai_requests_and_responses_with_their_bodies_as_text(imported):
    call = {**openai("double_click", x=4, y=5), "call_id": "c1"}
    reasoning = {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Open the file."}]}
    result = {"type": "computer_call_output", "call_id": "c1",
              "output": {"image_url": "data:image/png;base64," + b64(png(200, 100))}}
    bodies = [{"input": "Open it", "tools": [{"display_width": 1000, "display_height": 700}]},
              {"type": "response.output_item.done", "item": reasoning},
              {"type": "response.output_item.done", "item": call},
              {"output": [call]}, {"previous_response_id": "r1", "input": [result]}]
    run = imported([{"body": json.dumps(body)} for body in bodies], "--url", START)
    assert (run.viewport, run.steps[1:]) == ("1000x700", [{"click": {"at": "4,5", "count": 2}}])
    assert list(run.seen) == ["002.png"]
    assert "# Open the file." in run.text


def test_held_keys_reach_the_page(imported, page, logged):
    page("""<script>for (const type of ['wheel', 'mousedown', 'mouseup', 'click']) addEventListener(type, (e) =>
      console.log(type, e.ctrlKey, e.shiftKey));
      onmousemove = (e) => e.altKey && console.log('alt')</script><body style="height: 200vh">""")
    run = imported([openai("scroll", x=40, y=20, scroll_y=-200, keys=["CTRL"]), openai("move", x=9, y=9, keys=["ALT"]),
                    openai("drag", path=[{"x": 1, "y": 1}, {"x": 90, "y": 1}], keys=["SHIFT"]),
                    openai("scroll", x=40, y=20, scroll_y=50)], "--url", "/")
    assert run.problems == {}
    assert logged() == ["wheel true false", "alt", "mousedown false true", "mouseup false true", "click false true",
                        "wheel false false"]


def test_the_browser_toolset_with_refs_and_tabs(imported, page, logged):
    page("""<button onclick="console.log('first')">Add</button><button onclick="console.log('second')">Add</button>
      <input type=checkbox aria-label="Gift wrap" onchange="console.log(checked)">
      <input aria-label=Count oninput="console.log(value)"><a href="/?popup" target=_blank>More</a>""")
    site = "http://retake.localhost/"
    messages = []

    def turn(name, said="", tabs="A", **arguments):
        """`tabs` has a letter for each, and a capital for the active one."""
        call = member("browser", name, id=f"t{len(messages)}", **arguments)
        state = {"type": "browser_state",
                 "tabs": [{"tab_id": tab.lower(), "url": site, "active": tab.isupper()} for tab in tabs]}
        result = {"type": "tool_result", "tool_use_id": call["id"], "content": [{"type": "text", "text": said}, state]}
        messages.extend([{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}])

    def ref(number):
        return {"type": "ref", "ref": f"ref_{number}"}

    turn("read_page",
         'button "Add" [ref_1]\nbutton "Add" [ref_2]\n  - checkbox "Gift wrap" [ref=ref_3] type="checkbox"')
    turn("find", '[ref_4] textbox "Count"\nref_5: link href="/?popup" "More"', query="fields")
    turn("left_click", target=ref(2))
    turn("form_input", target=ref(3), value=True)
    turn("form_input", target=ref(3), value=True)
    turn("form_input", target=ref(4), value=12)
    turn("left_click", target=ref(9))
    turn("left_click", "Not executed: an earlier action in this turn failed.", target=ref(1))
    turn("left_click", target=ref(5), tabs="Ab")
    where = {"text": "console.log(location.search || 'main')"}
    turn("javascript_exec", tabs="Ab", **where)
    turn("javascript_exec", tabs="Ab", tab_id="b", **where)
    turn("new_tab", tabs="abC")
    turn("navigate", tabs="abC", url=site + "?new")
    turn("close_tab", tabs="aC", tab_id="b")
    turn("javascript_exec", tabs="aC", **where)
    turn("switch_tab", tabs="Ac", tab_id="a")
    turn("javascript_exec", tabs="Ac", **where)
    run = imported({"tools": [{"type": "browser_toolset_20260801"}], "messages": messages})
    assert run.steps[:2] == [{"launch": site}, {"click": {"role": "button", "name": "Add", "nth": 2}}]
    assert [problem.split(": ")[1][:18] for problem in run.problems.values()] == [
        "it does not change", "it does not change", "no earlier result ", "it never ran, sinc"]
    assert logged() == ["second", "true", "12", "main", "?popup", "?new", "main"]
