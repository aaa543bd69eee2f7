"""Runs of BOR, Cline, Roo Code and Kilo Code."""

import json

from runs import START, b64, png, webp_header


def tag(**children):
    return "<browser_action>\n" + "".join(f"<{k}>{v}</{k}>\n" for k, v in children.items()) + "</browser_action>"


def said(role, *blocks):
    return {"role": role, "content": [{"type": "text", "text": b} if isinstance(b, str) else b for b in blocks]}


def image(data):
    return {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": b64(data)}}


def row(kind, text="", how="say", **more):
    return {"ts": 1, "type": how, how: kind, "text": text if isinstance(text, str) else json.dumps(text), **more}


def test_a_conversation_keeps_the_assistants_calls_words_and_pictures(imported):
    first, second = png(1280, 800, 1), png(1280, 800, 2)
    run = imported([
        said("user", "<task>\nBuy tea\n</task>", image(png(300, 300)),
             "Such as " + tag(action="launch", url="http://no/")),
        said("assistant", "<thinking>Open the shop.</thinking>\n" + tag(action="launch", url=START + "?a=1&b=2")),
        said("user", "[browser_action for 'launch'] Result:", image(first)),
        said("assistant", "Reading.", {"type": "tool_use", "id": "1", "name": "read_file", "input": {"path": "a.png"}}),
        said("user", {"type": "tool_result", "tool_use_id": "1", "content": [image(png(200, 200))]}),
        said("assistant", "Now # down:\nsteps: []",
             {"type": "tool_use", "id": "2", "name": "browser_action", "input": {"action": "scroll_down"}}),
        said("user", {"type": "tool_result", "tool_use_id": "2", "content": "Done"}, image(second)),
        said("assistant", "<attempt_completion><result>It is broken.</result></attempt_completion>"),
    ])
    assert run.steps == [{"launch": START + "?a=1&b=2"}, {"scroll_down": 600}]
    assert run.viewport == "1280x800"
    assert run.seen == {"001.png": first, "002.png": second}
    assert "  # Open the shop.\n  - launch" in run.text
    assert "  # Now # down:\n  # steps: []\n  - scroll_down" in run.text
    assert all(words in run.text for words in ["# Task: Buy tea", "# It is broken.", "called: read_file"])
    assert run.problems == {}


def test_bor_has_its_own_viewport_and_a_launch_may_set_another(imported):
    def conversation(*calls):
        return {"messages": [{"role": "assistant", "content": f"<browser_action {call}/>"} for call in calls]}

    plain = imported(conversation(f'action="launch" url="{START}"', "action=scroll_down", "action=scroll_down"))
    assert (plain.viewport, plain.steps[1:]) == ("1024x720", ["scroll_down", "scroll_down"])
    sized = imported(conversation(f'action="launch" url="{START}" width="1400" height="900"',
                                  "action=click coordinate=1300,850", "action=scroll_up"))
    assert (sized.viewport, sized.report["viewport_is_guess"]) == ("1400x900", False)
    assert sized.steps == [{"launch": START}, {"click": "1300,850"}, {"scroll_up": 600}]


def test_calls_that_never_ran_or_cannot_are_named(imported):
    run = imported([
        said("assistant", tag(action="launch", url=START), tag(action="click", coordinate="1,1")),
        said("user", "Tool [browser_action] was not executed because a tool has already been used in this message."),
        said("assistant", tag(action="launch", url="http://localhost:1/")),
        said("user", "The user denied this operation."),
        said("assistant", tag(action="click", coordinate="left"), tag(action="close")),
        said("assistant", tag(action="scroll_up")),
    ])
    assert run.steps == [{"launch": START}, "close"]
    assert list(run.problems) == [f"[{i}].content[{j}].text" for i, j in [(0, 1), (2, 0), (4, 0), (5, 0)]]
    for message, reason in zip(run.problems.values(), ["only one tool", "denied", 'not "left"', "browser is closed"]):
        assert reason in message
    assert "denied" in run.text


def test_ui_messages_of_cline(imported):
    picture = webp_header(900, 600)
    run = imported([
        row("text", "Try the form"), row("api_req_started", {"request": tag(action="close")}),
        row("text", "Opening it."),
        row("browser_action_launch", "http://local", "ask", partial=True), row("browser_action_launch", START, "ask"),
        row("browser_action_result"),
        row("browser_action_result", {"screenshot": "data:image/webp;base64," + b64(picture)}),
        row("browser_action", {"action": "type", "text": "a"}, partial=True),
        row("browser_action", {"action": "type", "text": "ab"}, partial=False),
        row("browser_action", {"action": "close"}),
    ])
    assert run.steps == [{"launch": START}, {"type": "ab"}, "close"]
    assert (run.viewport, run.report["viewport_is_guess"], run.seen) == ("900x600", False, {"001.webp": picture})
    assert "# Opening it." in run.text


def test_ui_messages_of_roo_launch_once_and_scroll_a_viewport(imported):
    run = imported([
        row("browser_action_launch", START), row("browser_action", {"action": "launch", "text": START}),
        row("browser_action_result", {"screenshot": "data:image/png;base64," + b64(png(1280, 800))}),
        row("browser_action", {"action": "click", "coordinate": "10,10@640x400", "executedCoordinate": "21,21"}),
        row("browser_action", {"action": "scroll_down"}),
        row("browser_action", {"action": "resize", "size": "640x480"}),
        row("browser_action", {"action": "hover", "coordinate": "10,10@320x240"}),
        row("browser_action", {"action": "press", "text": "Control+a"}),
    ])
    assert run.steps == [{"launch": START}, {"click": "21,21"}, {"scroll_down": 800}, {"resize": "640x480"},
                         {"hover": "20,20"}, {"press": "Control+a"}]


MARKDOWN = "---\n\n".join(f"**{role}:**\n\n{text}\n\n" for role, text in [
    ("User", "Do as in " + tag(action="click", coordinate="9,9")),
    ("Assistant", "Opening.\n" + tag(action="launch", url=START)),
    ("User", "[Image]"),
    ("Assistant", "Typing.\n[Tool Use: browser_action]\nAction: type\nUrl: null\nText: two\nlines: here"),
    ("Assistant", '[Tool Use: browser_action]\nAction: click\nCoordinate: {\n  "x": 4,\n  "y": 5\n}'),
    ("Assistant", tag(action="fly")),
])


def test_a_markdown_export_has_tags_and_native_calls(imported):
    for text in [MARKDOWN, "\ufeff" + MARKDOWN.replace("\n", "\r\n")]:
        run = imported(text)
        assert run.steps == [{"launch": START}, {"type": "two\nlines: here"}, {"click": "4,5"}]
        assert list(run.problems) == [f"line {MARKDOWN.splitlines().index('<action>fly</action>')}"]


def test_url_moves_a_run_to_another_origin(imported):
    run = imported([{"action": "launch", "url": url} for url in [START + "a", START + "b", "http://localhost:30001/"]],
                   "--url", "http://127.0.0.1:8/start")
    assert [step["launch"]
            for step in run.steps] == ["http://127.0.0.1:8/start", "http://127.0.0.1:8/b", "http://localhost:30001/"]
