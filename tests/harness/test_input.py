"""Keys, values and presses reach the page as they do from a person in Chrome."""

import pytest

from playing import CLICK, button, only_virtual, script


def fill(value):
    return {"fill": {"selector": "#field", "value": value}}


@pytest.mark.parametrize("later", ["requestAnimationFrame(next)", "setTimeout(next, 30)"])
def test_the_boxes_of_a_code_move_on_between_keys(play, later):
    page = "<form id=form>" + "<input class=big maxlength=1>" * 4 + "</form>" + script(f"""
        form.oninput = event => {{ const next = () => event.target.nextSibling?.focus(); {later} }};
        form.onkeyup = event => event.key === 'Enter' && say([...form].map(box => box.value).join(''))""")
    assert play(page, CLICK, {"type": "4821\n"}).logs == ["4821"]
    assert play(page, {"fill": {"selector": "input", "value": "4821"}}, {"press": "Enter"}).logs == ["4821"]


@only_virtual
def test_keys_come_faster_than_a_debounce(play):
    page = "<input class=big id=field>" + script("""let timer;
        field.oninput = () => { clearTimeout(timer); timer = setTimeout(() => say(field.value), 100) }""")
    assert play(page, CLICK, {"type": "kettle"}).logs == ["kettle"]


def test_each_key_renews_the_deadline(record):
    """The server answers each key only after a delay, and the delays add up to more than the timeout."""
    page = "<input class=big id=field>" + script("""field.oninput = () => fetch('/api/echo?delay=400');
        field.onchange = () => say(field.value.length)""")
    assert record(page, CLICK, {"type": "x" * 20 + "\n", "timeout": "7s"}).logs == ["20"]


@pytest.mark.parametrize("field, value, held", [
    ("<input id=field value=old>", "new words", "new words"),
    ("<input id=field oninput=\"value = value.replace(/(...)(...)/, '($1) $2-')\">", "2025550147", "(202) 555-0147"),
    ("<input id=field oninput='value = value.toUpperCase()'>", "ab1", "AB1"),
], ids=["plain", "mask", "capitals"])
def test_fill_enters_its_value_at_once(play, field, value, held):
    assert play(field + script("addEventListener('input', () => say(field.value))"), fill(value)).logs == [held]


@pytest.mark.parametrize("field, value, error", [
    ("<input id=field maxlength=3>", "abcd", 'it refused the value, and holds "abc"'),
    ("<input id=field type=number>", "many", 'it refused the value, and holds ""'),
    ("<input id=field value=old oninput=\"value = 'old'\">", "new", 'it refused the value, and holds "old"'),
    ("<input id=field value=old oninput=\"value = 'old'\">", "", 'it refused the value, and holds "old"'),
    ("<input id=field type=password maxlength=6>", "canary-word", "it refused the value\n"),
    ("<input id=field type=password value=canary oninput=\"value = 'canary'\">", "", "it refused the value\n"),
    ("<label id=field>PIN <input type=password disabled></label>", "canary-word", "label#field is disabled"),
    ("<input id=field oninput=\"value = value.replace('.', '')\">", "19.99", 'it refused the value, and holds "1999"'),
    ("<input id=field disabled>", "new", "input#field is disabled"),
], ids=["long", "number", "controlled", "emptied", "secret", "kept-secret", "by-label", "point", "disabled"])
@only_virtual
def test_fill_fails_if_the_field_refuses(play, field, value, error):
    _, step = play(field, fill(value), status=2)
    assert error in step.text and "canary" not in step.text


def test_keys_have_their_places(play):
    page = script("onkeydown = event => say(event.key, event.code, event.keyCode, event.location)")
    keys = ["Numpad1", "NumpadEnter", "KP_Add", "ShiftRight", "Control"]
    assert play(page, *({"press": key} for key in keys)).logs == [
        "1 Numpad1 97 3", "Enter NumpadEnter 13 3", "+ NumpadAdd 107 3", "Shift ShiftRight 16 2",
        "Control ControlLeft 17 1"]


def test_a_pressed_pointer_has_pressure_and_may_copy(play):
    page = button("await navigator.clipboard.writeText('4821'); say('copied')") + script(
        "onpointerdown = onpointerup = event => say(event.pressure)")
    assert play(page, CLICK).logs == ["0.5", "0", "copied"]
