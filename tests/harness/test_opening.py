"""Dialogs, tabs, downloads and the browser's own popups."""

import pytest

from playing import CLICK, button, script


def test_dialogs_are_answered_and_reported(play):
    page = button("alert('Hi'); say(confirm('Sure?'), prompt('Name?', 'nobody'))")
    _, accepted, dismissed, answered = play(page, CLICK, {**CLICK, "dialogs": "dismiss"},
                                            {**CLICK, "dialogs": {"prompt_text": "Ada"}})
    assert (accepted.logs, dismissed.logs, answered.logs) == (["true nobody"], ["false null"], ["true Ada"])
    assert '[Dialog] alert "Hi": accepted' in accepted.text and '[Dialog] confirm "Sure?": dismissed' in dismissed.text


@pytest.mark.parametrize("page", ["<script>alert('Early'); say('after')</script>", "<iframe src=/inner></iframe>",
                                  script("setTimeout(() => { alert('Early'); say('after') }, 200)")])
def test_a_dialog_while_loading(play, page):
    launch, = play(page, files={"/inner": script("alert('Early'); say('after')")})
    assert "Early" in launch.text and launch.logs == ["after"]


@pytest.mark.parametrize("leave", [{"click": {"text": "leave"}}, {"navigate": "/next"}])
def test_beforeunload(play, leave):
    page = button("onbeforeunload = event => event.preventDefault()") + "<a href=/next>leave</a>"
    _, _, stayed, left = play(page, CLICK, {**leave, "dialogs": "dismiss"}, leave, files={"/next": "next"})
    assert "beforeunload: dismissed" in stayed.text and not stayed.url.endswith("/next")
    assert "beforeunload: accepted" in left.text and left.url.endswith("/next")


def test_print_holds_nothing(play):
    assert play(button("print(); say('after')"), CLICK).logs == ["after"]


OPENERS = {
    "link": ("<a class=big target=_blank href=/tab>go</a>", CLICK),
    "link to another site": ("<a class=big target=_blank href=OTHER/tab>go</a>", CLICK),
    "middle click": ("<a class=big href=/tab>go</a>", {"middle_click": "100,25"}),
    "window.open": (button("open('/tab')"), CLICK),
    "popup": (button("open('OTHER/tab?delay=400', 'login', 'width=400,height=300')"), CLICK),
    "noopener": (button("open('/tab', '', 'noopener')"), CLICK),
    "blank first": (button("const tab = open(); setTimeout(() => tab.location = '/tab', 100)"), CLICK),
    "form": ("<form method=post action=/tab target=_blank><button class=big name=a value=1>go</button></form>", CLICK),
}


@pytest.mark.parametrize("kind", OPENERS)
def test_a_new_tab_is_followed(play, kind):
    page, step = OPENERS[kind]
    tab = button("say('clicked', innerWidth, innerHeight)") + script("""
        say('loaded'); go.animate({rotate: '1turn'}, {duration: 1300, iterations: Infinity});
        go.textContent = Math.random() + ' ' + Date.now();
        onresize = () => say('resized'); onmouseover = event => event.clientX || say('a stray move')""")
    launch, opened, clicked = play(page, step, CLICK, files={"/tab": tab})
    assert "[Tab] A new tab opened" in opened.text and "/tab" in opened.url and opened.logs == ["loaded"]
    assert opened.size == (1024, 720) and opened.picture != launch.picture
    assert clicked.logs == ["clicked 1024 720"]


def test_a_tab_that_closes_is_left(play):
    page = button("window.used ? say('back') : (used = open('/tab'))") + script("onmessage = event => say(event.data)")
    tab = button("opener.postMessage('signed in'); close()")
    launch, _, closed, back = play(page, CLICK, CLICK, CLICK, files={"/tab": tab})
    assert "[Tab] A tab closed" in closed.text and closed.url == launch.url and closed.logs == ["signed in"]
    assert back.logs == ["back"]


def test_a_written_popup(play):
    _, opened, clicked = play(button("open().document.write('<p class=x onclick=console.log(1) style=height:99px>')"),
                              CLICK, CLICK)
    assert "[Tab]" in opened.text and clicked.logs == ["1"]


@pytest.mark.parametrize("page", [
    "<a class=big href=/api/attachment>go</a>", "<a class=big href=/api/attachment target=_blank>go</a>",
    "<a class=big href=/api/echo?text=a download=orders.csv>go</a>", button("open('/api/attachment')"),
    button("Object.assign(document.createElement('a'), "
           "{href: URL.createObjectURL(new Blob(['a'])), download: 'orders.csv'}).click()")],
    ids=["link", "new tab", "attribute", "popup", "blob"])
def test_a_download_is_reported(play, page):
    launch, click, after = play(page, CLICK, "screenshot")
    assert '[Download] The page began to download "orders.csv"' in click.text
    assert after.url == launch.url


def test_a_file_chooser_takes_an_upload(play):
    page = button("""const input = Object.assign(document.createElement('input'), {type: 'file'}); input.click();
                     input.onchange = async () => say(input.files[0].name, await input.files[0].text())""")
    _, click, upload = play(page, CLICK, {"upload": {"files": [{"name": "a.txt", "content": "hello"}]}})
    assert "[File chooser]" in click.text and upload.logs == ["a.txt hello"]


SELECT = "<select class=big onchange='say(value)'><option>one<option>two<option>three</select>"


@pytest.mark.parametrize("choose", [[{"click": {"text": "two"}}], [{"press": "ArrowDown"}, {"press": "Enter"}],
                                    [{"type": "tw\n"}]])
def test_an_open_select_shows_its_options(play, choose):
    run = play(SELECT, CLICK, *choose)
    assert run[1].picture != run[0].picture and run.logs == ["two"]


@pytest.mark.parametrize("control", ["<input class=big type=date>", "<input class=big type=color>",
                                     "<input class=big list=l><datalist id=l><option>one</datalist>",
                                     "<form><input required hidden=until-found><button class=big>go</button></form>",
                                     "<p class=big title=Tip style=margin:0>", SELECT])
def test_no_native_popup_hangs_a_step(play, control):
    run = play(control + "<p><button onclick=say('alive')>other</button>", {"click": "190,25"}, {"press": "Alt+Down"},
               {"right_click": "190,25"}, {"press": "Escape"}, {"click": {"text": "other"}})
    assert run[-1].logs[-1] == "alive"
