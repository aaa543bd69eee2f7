"""An action waits for its element, reaches the one that it names, and otherwise says what was in the way."""

import pytest

from playing import CLICK, button, only_virtual, script

VEIL = "<div id=veil style='position: fixed; inset: 0'></div>"
SAVE = "<button class=big id=save onclick=\"say('saved')\">Save</button>"
HITS = script("addEventListener('click', event => event.isTrusted && say('hit', event.target.id))")


def click(text, **more):
    return {"click": {"text": text, **more}}


@pytest.mark.parametrize("obstacle, removal", [
    ("save.hidden = true; save.className = ''", "save.hidden = false"),
    ("save.disabled = true", "save.disabled = false"),
    ("save.ariaDisabled = true", "save.ariaDisabled = false"),
    (f"document.body.insertAdjacentHTML('beforeend', `{VEIL}`)", "veil.remove()"),
], ids=["absent", "disabled", "aria-disabled", "covered"])
def test_a_target_is_waited_for(play, obstacle, removal):
    page = button(f"{obstacle}; setTimeout(() => {{ say('ready'); {removal} }}, 1500)") + SAVE
    assert play(page, CLICK, click("Save")).logs == ["ready", "saved"]


@pytest.mark.parametrize("page, error", [
    (SAVE.replace("<button", "<button disabled"), "button#save is disabled"),
    (f"<fieldset disabled>{SAVE}</fieldset>", "button#save is disabled"),
    (SAVE + VEIL, "button#save is covered by div#veil"),
    (f"<body style='pointer-events: none'>{SAVE}", "button#save is covered by html"),
    ("<iframe src=/frame></iframe>" + VEIL, "button#save is covered by div#veil"),
    (SAVE + script(f"save.onmouseover = () => document.body.insertAdjacentHTML('beforeend', `{VEIL}`)"),
     "button#save is covered by div#veil"),
], ids=["disabled", "fieldset", "covered", "inert", "frame", "on-arrival"])
@only_virtual
def test_a_step_says_what_was_in_the_way(play, page, error):
    _, step = play(page + HITS, click("Save"), files={"/frame": SAVE}, status=2)
    assert f"[Error] {error};" in step.text and step.logs == []


@only_virtual
def test_force_and_a_point_press_whatever_is_there(play):
    _, forced, pointed = play(SAVE + VEIL + HITS, click("Save", force=True), CLICK)
    assert forced.logs == pointed.logs == ["hit veil"]
    assert "Element: div#veil" in forced.text and "Element: div#veil" in pointed.text


@pytest.mark.parametrize("page, hit", [
    ("<button><span>Name</span><i id=ripple style='position: absolute; inset: 0'></i></button>", "ripple"),
    ("<label for=field style='position: absolute'>Name</label><input id=field style='position: relative'>", "field"),
    ("<div><span style='position: absolute; pointer-events: none'>Name</span><input id=field></div>", "field"),
    ("<div><span>Name</span><div id=layer style='position: absolute; inset: 0'><input size=1 hidden></div></div>",
     "layer"),
], ids=["ripple", "label", "caption", "placeholder"])
@only_virtual
def test_a_part_of_the_same_control_is_no_cover(play, page, hit):
    assert play(page + HITS, click("Name")).logs == [f"hit {hit}"]


@pytest.mark.parametrize("style", ["transform: rotate(90deg)", "rotate: 200deg; scale: .6", "zoom: .5", "scale: -1 1"])
def test_a_frame_may_be_turned_or_zoomed(play, style):
    frame = "<button id=keep style='margin: 30px'>Keep</button><div id=rest style='height: 300px'></div>" + HITS
    page = f"<iframe src=/frame width=300 height=200 style='margin: 90px; border: 9px solid; {style}'></iframe>"
    assert play(page, click("Keep"), files={"/frame": frame}).logs == ["hit keep"]


@pytest.mark.parametrize("shown, wanted, found", [
    ("Status: Unpaid", "Paid", False), ("Order 12", "Order 1", False), ("$5.99 each", "$5", False),
    ("Überweisung", "berweisung", False), ("Unpaid, then paid.", "Paid", True), ("Inbox<b>3</b>", "Inbox", True),
    ("注文を保存する", "保存", True), ("<i style='display: inline-block'>add</i>New item", "New item", True),
    ("<b>Un</b>paid", "Paid", False),
])
def test_a_part_of_a_text_is_whole_words(record, shown, wanted, found):
    _, step = record(f"<p>{shown}</p>", {"wait_for": {"text": wanted, "limit": "1s"}}, status=0 if found else 2)
    assert ("Element: p" in step.text) == found


@only_virtual
def test_a_step_counts_the_other_matches(play):
    page = SAVE + "<p>Save</p><p style='opacity: 0'>Save</p><iframe src=/frame></iframe>"
    _, step = play(page, click("Save"), files={"/frame": SAVE})
    assert 'Element: button#save "Save" (2 other elements also matched)' in step.text


def test_a_drag_starts_on_its_source_however_far_its_end_is(play):
    page = "".join(f"<div id=row{n} class=big draggable=true>{n}</div>" for n in range(40)) + script("""
        ondragover = event => event.preventDefault();
        ondragstart = ondrop = event => say(event.type, event.target.id)""")
    assert play(page, {"drag": {"from": "#row0", "to": "#row39"}}).logs == ["dragstart row0", "drop row39"]
