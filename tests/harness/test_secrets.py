"""What goes into a field for secrets stays out of the transcript, and the run still replays."""

import json
import stat
from urllib.parse import quote

import pytest
import yaml

from leaks import files_with
from playing import CLICK, only_virtual, script

PASSWORD = "Tr0ub4dor3"
FIELD = "<input class=big type=password id=word>"
FORM = """<form method=post action=/api/echo><input class=big name=user><input type=password name=word id=word>
          <button>in</button></form>"""


@pytest.fixture
def leaks(tmp_path):
    return lambda text, name="run.retake": files_with(text, tmp_path / name)


def posted(site):
    return [request.body.decode() for request in site.heard if request.command == "POST"]


def test_a_secret_is_kept_out_in_each_spelling(record, replay, leaks, tmp_path):
    secret = 'p@ss "wörd" & more'
    page = "<input id=word autofocus>" + script("""
        await fetch('/api/redirect?to=/api/echo&cookie=' + atob('c2lkPWNydW1i') + ';HttpOnly', {redirect: 'manual'});
        word.onchange = async () => {
          const reply = await fetch('/api/echo?q=' + encodeURIComponent(word.value), {
            method: 'POST', body: JSON.stringify(word.value), headers: {Authorization: atob('QmVhcmVyIHRva2Vu')}});
          console.log(word.value, await reply.json() == word.value);
        }""")
    run = record(page, {"type": {"env": "WORD"}}, {"press": "Enter"}, env={"WORD": secret},
                 headers={"X-Key": "k3y-k3y"})
    assert run[2].logs == ["Secret1xxxxxxxxxx* true"]
    assert stat.S_IMODE((tmp_path / "run.retake").stat().st_mode) == 0o600
    assert "[Tape]" not in replay()[2].text
    for text in [secret, quote(secret), json.dumps(secret, ensure_ascii=False)[1:-1], "Bearer token", "k3y-k3y",
                 "sid=crumb;HttpOnly\x12"]:
        assert leaks(text) == []
    assert leaks("sid=hidden")


@pytest.mark.parametrize("steps", [
    [CLICK, {"type": f"ada\t{PASSWORD}\n"}],
    [CLICK, {"type": "ada"}, {"fill": {"selector": "#word", "value": PASSWORD}}, {"press": "Enter"}],
    [CLICK, {"type": "ada\t" + PASSWORD[:5]}, {"type": PASSWORD[5:] + "\n"}],
    [CLICK, {"type": "ada\t"}, *[{"press": key} for key in PASSWORD], {"press": "Enter"}]],
    ids=["after a tab", "fill", "in two steps", "key by key"])
def test_a_password_field_needs_no_option(play, leaks, steps):
    run = play(FORM, *steps, replays=False)
    assert posted(run.site) == [f"user=ada&word={PASSWORD}"]
    assert leaks(PASSWORD[:5]) == leaks(PASSWORD[5:]) == [] and leaks("user=ada&word=S")


@pytest.mark.parametrize("page", [
    "<iframe src=OTHER/inner style='border: 0'></iframe>",
    "<div id=host></div>" + script("""host.attachShadow({mode: 'open'}).innerHTML =
                                      '<input type=password style="width: 200px; height: 50px">'"""),
    "<input class=big autocomplete=current-password>",
    FIELD + script("word.type = 'text'")],
    ids=["frame", "shadow root", "autocomplete", "shown"])
def test_each_kind_of_field_hides_its_value_in_pictures_too(play, leaks, page):
    _, clicked, typed = play(page, CLICK, {"type": PASSWORD}, files={"/inner": FIELD})
    assert leaks(PASSWORD) == [] and typed.picture != clicked.picture


def test_other_text_stays_as_it_is(play):
    page = FIELD + "<input id=note onchange='say(value)'>"
    assert play(page, CLICK, {"type": f"{PASSWORD}\tplain words\n"})[2].logs == ["plain words"]


@only_virtual
def test_a_code_keeps_its_shape_across_its_boxes(play, leaks):
    page = "<form id=code>" + "<input class=big maxlength=1 autocomplete=one-time-code>" * 6 + "</form>" + script("""
        code.oninput = ({target}) => {
          const value = [...code].map(box => box.value).join('');
          if (/^\\d{6}$/.test(value))
            fetch('/api/unique', {method: 'POST', body: 'code=' + value}).then(() => say('sent'));
          else target.nextSibling.focus();
        }""")
    assert play(page, CLICK, {"type": "582064"}).logs == ["sent"] and leaks("582064") == []


def test_a_fill_that_fails_keeps_its_password(record, leaks):
    record(FIELD.replace("id=", "disabled id="), {"fill": {"selector": "#word", "value": PASSWORD}},
           {"fill": {"text": "Password", "value": "An0ther-one"}}, status=2)
    assert leaks(PASSWORD) == leaks("An0ther-one") == []


@pytest.mark.parametrize("send", [
    "fetch('/api/echo', {method: 'POST', body: JSON.stringify({word: value})})",
    "fetch('/api/echo?text=' + value)",
    "fetch('/api/unique/' + value)",
    "fetch('OTHER/api/unique?word=' + value, {headers: {'X-Word': value}})",
    "fetch('/api/unique', {method: 'POST', body: btoa(value)})",
    "setTimeout(() => fetch('/api/echo', {method: 'POST', body: value}), 50)",
    "socket.send(value)",
    "console.log('typed', value)"])
@only_virtual
def test_nothing_gives_away_a_prefix(play, leaks, send):
    page = FIELD + script(f"""const socket = new WebSocket('/api/socket');
                              word.oninput = ({{target: {{value}}}}) => {send}""")
    assert "[Tape]" not in play(page, CLICK, {"type": PASSWORD})[2].text
    assert leaks(PASSWORD[:3]) == leaks("VHIwdW") == []


@pytest.mark.parametrize("secret", ["1234", "password", "total", "x"])
def test_an_ordinary_secret_damages_nothing(record, replay, leaks, secret):
    page = FIELD + script("""word.onchange = async () => {
        await fetch('/api/unique', {method: 'POST', body: new URLSearchParams({password: word.value})});
        const cart = await (await fetch('/cart.json')).json();
        say(cart.total, cart.ids[0] + 1); location = '/password/1234';
      }""")
    files = {"/cart.json": '{"total":12345,"ids":[1234]}', "/password/1234": "<input type=password value=x>total"}
    fill = {"fill": {"selector": "input[type=password]", "value": secret}}
    for _, _, last in (record(page, fill, {"press": "Tab"}, files=files), replay("--exact")):
        assert last.logs == ["12345 1235"] and last.url.endswith("/password/1234")
    assert len(secret) == 1 or leaks(f"password={secret}") == []


def test_a_hashed_password_is_no_other_write(record, replay):
    page = FIELD + script("""word.onchange = async () => fetch('/api/unique', {
        method: 'POST', body: await crypto.subtle.digest('SHA-256', new TextEncoder().encode(word.value))})""")
    record(page, CLICK, {"type": PASSWORD + "\n"})
    assert "has no exact match" in replay()[2].text


def test_a_server_gets_the_secret_again_or_nothing(record, replay, retake, leaks):
    site = record(FORM.replace("echo", "status?code=204"), CLICK, {"type": f"ada\t{PASSWORD}\n"}).site
    for arguments in [("replay", "--live"), ("replay", "--base-url", site.url), ("replay", "--live-match", "/api/*"),
                      ("takeover", "-o", "other.retake")]:
        assert "--secret VAR" in retake(arguments[0], "run.retake", *arguments[1:], status=2).stderr
    assert PASSWORD not in retake("replay", "run.retake", "--secret", PASSWORD, status=2).stderr
    replay("--live-match", "*.js")
    retake("replay", "run.retake", "--live", "--secret", "WORD", "-o", "again.retake", env={"WORD": PASSWORD})
    assert posted(site) == [f"user=ada&word={PASSWORD}"] * 2 and leaks(PASSWORD, "again.retake") == []


def test_new_code_cannot_send_a_stand_in_to_a_server(record, replay):
    site = record(FIELD + "<script src=/app.js></script>", CLICK, {"type": PASSWORD + "\n"}, files={"/app.js": ""}).site
    site.files["/app.js"] = "word.onchange = () => fetch('/tell.js?word=' + word.value)"
    assert "was kept from its server" in replay("--live-match", "*.js", status=1)[2].text
    assert "/tell.js" not in site.visits


@pytest.mark.parametrize("copy", [("replay", "-o", "copy.tape.retake"),
                                  ("takeover", "--offline", "-o", "copy.tape.retake"),
                                  ("minimize", "--error", "-o", "copy.yaml")], ids=lambda copy: copy[0])
def test_a_copy_knows_its_stand_ins(record, retake, tmp_path, copy):
    page = FORM + script("onsubmit = event => { event.preventDefault(); throw new Error('no') }")
    record(page, CLICK, {"type": f"ada\t{PASSWORD}\n"})
    retake(copy[0], "run.retake", *copy[1:])
    retake("export", "copy.tape.retake", "--flow", "-o", "again.yaml")
    steps = yaml.safe_load((tmp_path / "again.yaml").read_text())["steps"]
    assert steps[-3:] == [{"type": "ada\t"}, {"type": {"env": "SECRET_1"}}, {"type": "\n"}]
    if copy[0] == "minimize":
        assert "Error: no" in retake("record", "copy.yaml", "-o", "again.retake").stdout


def test_a_golden_has_no_code_in_its_elements(retake, tmp_path):
    (tmp_path / "index.html").write_text("<input autofocus autocomplete=one-time-code><input value=plain-value>")
    (tmp_path / "code.yaml").write_text("serve: .\nsteps: [launch: /, type: '582064']")
    retake("check", "code.yaml", status=1)
    retake("approve")
    assert files_with("582064", tmp_path) == ["code.yaml"] and "002.elements" in files_with("plain-value", tmp_path)
