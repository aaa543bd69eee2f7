import string

import pytest

from playing import CLICK, button, script

FIELD = "<textarea class=big id=field onblur='say(value)'></textarea><button>next</button>"
TALL = "<div style='height: 4000px; background: linear-gradient(red, blue)'></div>"


def listen(*types, target="window", fields="event.type"):
    return script(f"for (const type of {list(types)}) {target}.addEventListener(type, event => say({fields}))")


@pytest.mark.parametrize("text", [string.ascii_letters + string.digits + string.punctuation, "Zoë ñ 你好 한글 👩‍💻 🇸🇪"],
                         ids=["ASCII", "beyond"])
def test_typing(play, text):
    assert play(FIELD, CLICK, {"type": f"{text}\nend\t"}).logs == [f"{text}\nend"]


def test_typed_keys_have_their_codes(play):
    page = listen("keydown", fields="event.key, event.code, event.keyCode, event.shiftKey")
    assert play(page, {"type": 'a"\\'}).logs == ["a KeyA 65 false", '" Quote 222 true', "\\ Backslash 220 false"]


def test_chords_edit_text(play):
    chords = ["ctrl+a", "Control+c", "End", "CTRL+V", "BackSpace", "shift+Left", "Delete", "Tab"]
    assert play(FIELD, CLICK, {"type": "abc"}, *({"press": chord} for chord in chords)).logs == ["abca"]


def test_kinds_of_click(play):
    page = "<p class=big style=margin:0>one two three" + listen(
        "dblclick", "contextmenu", "auxclick", "click", fields="event.type, event.button, event.detail, event.shiftKey")
    run = play(page, {"double_click": "10,10"}, {"right_click": "10,10"}, {"middle_click": "10,10"},
               {"click": {"at": "300,300", "modifiers": ["Shift"]}}, {"triple_click": "10,10"})
    assert run[1].logs[-1] == "dblclick 0 2 false"
    assert any(line.startswith("contextmenu 2") for line in run[2].logs)
    assert run[3].logs == ["auxclick 1 1 false"] and run[4].logs == ["click 0 1 true"]
    assert run[5].logs[-1] == "click 0 3 false"


def test_hover(play):
    page = "<style>#go:hover { background: red }</style>" + button("") + listen("mouseenter", "mouseleave", target="go")
    launch, over, away = play(page, {"hover": "#go"}, {"hover": "300,300"})
    assert (over.logs, away.logs) == (["mouseenter"], ["mouseleave"]) and over.picture != launch.picture


def test_drag_with_the_pointer(play):
    page = "<input type=range class=big style=margin:0 value=0 onchange=say(value)>"
    assert play(page, {"drag": {"from": "8,25", "to": "300,25"}}).logs == ["100"]


def test_drag_and_drop(play):
    page = """<p class=big id=card draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">card
              <p class=big id=bin ondragover="return false" ondrop="say(event.dataTransfer.getData('text'))">bin"""
    assert play(page, {"drag": {"from": "#card", "to": "#bin"}}).logs == ["card"]


def test_wheel(play):
    page = f"<div class=big style=overflow:auto onscrollend=say(scrollTop)>{TALL}</div>{TALL}"
    run = play(page + listen("wheel", fields="'wheel', event.deltaY"), {"wheel": {"at": "100,25", "delta_y": 120}})
    assert run.logs == ["wheel 120", "120"]


SCROLLERS = {
    "page": f"<style>html {{ scroll-behavior: smooth }}</style>{TALL}" + listen("scrollend", fields="scrollY"),
    "container": f"""<nav style='float: left; width: 150px; height: 100vh; overflow: auto'>{TALL}</nav>
                     <main style='height: 100vh; overflow: auto' onscrollend=say(scrollTop)>{TALL}</main>""",
    "dialog": f"""{TALL}<dialog id=box style='height: 60vh; width: 60vw' onscrollend=say(scrollTop)>{TALL}</dialog>
                  <script>box.showModal()</script>""",
    "frame": "<iframe src=OTHER/inner style='display: block; border: 0; width: 100vw; height: 100vh'></iframe>",
}


@pytest.mark.parametrize("kind", SCROLLERS)
def test_a_scroll_moves_what_a_person_would_expect(play, kind):
    run = play(SCROLLERS[kind], "scroll_down", "scroll_down", "scroll_up", files={"/inner": SCROLLERS["page"]})
    assert run.logs == ["600", "1200", "600"] and run[1].picture != run[2].picture


@pytest.mark.parametrize("target", [{"selector": "my-box .buy"}, {"selector": "//iframe/preceding::a"},
                                    {"text": "buy NOW"}, {"text": "Far away"}, {"selector": "#framed"}])
def test_targets(play, target):
    page = f"""<h1>Buy now and save</h1><my-box><template shadowrootmode=open>
               <button class=buy onclick=say('hit')>Buy now</button></template></my-box>{TALL}
               <a onclick=say('hit')>Far away</a><iframe src=OTHER/inner></iframe>"""
    _, click = play(page, {"click": target}, files={"/inner": f"{TALL}<button id=framed onclick=say('hit')>In"})
    assert click.logs == ["hit"] and "pointer" in click.fields and click.fields["element"]["tag"] in ("button", "a")


def test_a_point_names_what_it_hit(play):
    assert 'Element: #go "go"' in play(button(""), CLICK)[1].text.replace("button#", "#")


def test_fill(play):
    page = """<label>Name <input value=old></label><select><option>a<option value=2>Two</select><input type=date>"""
    run = play(page + listen("change", fields="event.target.value"), {"fill": {"text": "Name", "value": "new"}},
               {"fill": {"selector": "select", "value": "Two"}},
               {"fill": {"selector": "[type=date]", "value": "2031-02-03"}})
    assert run.logs == ["new", "2", "2031-02-03"]


def test_history(play):
    page = script("say(location.pathname)")
    run = play(page, {"navigate": "/next"}, "back", "forward", "reload", "forward", files={"/next": page}, status=2)
    assert run.logs == ["/", "/next", "/", "/next", "/next"]
    assert "[Error] there is no page to go forward to" in run[-1].text


def test_history_within_a_document(play):
    page = button("history.pushState(1, '', '/pushed')") + listen("popstate", fields="location.pathname")
    assert play(page, CLICK, "back", "forward").logs == ["/", "/pushed"]


def test_resize(play):
    _, resized = play(listen("resize", fields="innerWidth, innerHeight"), {"resize": "390x600"})
    assert resized.size == (390, 600) and resized.logs == ["390 600"]


def test_pictures_of_the_page_and_of_an_element(play):
    spin = script("go.animate({color: 'red'}, {duration: 1300, iterations: Infinity})")
    run = play(TALL + button("") + spin, {"screenshot": "full_page"}, {"screenshot": "#go"}, "screenshot")
    assert [step.size for step in run] == [(1024, 720), (1024, 4050), (200, 50), (1024, 720)]


def test_an_upload_reaches_the_server(play):
    page = """<form method=post action=/api/echo enctype=multipart/form-data>
              <input type=file name=f hidden onchange="files[0].text().then(say); fetch('/api/status?code=200',
              {method: 'POST', body: new FormData(form)}).then(reply => say(reply.status))"></form>"""
    run = play(page, {"upload": {"selector": "input", "files": [{"name": "a.txt", "content": "hello"}]}})
    assert run.logs == ["hello", "200"]
