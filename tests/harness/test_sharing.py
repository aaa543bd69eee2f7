"""What is made to be committed or shared holds no live credential, and still runs."""

import base64
import json
from urllib.parse import quote

import pytest

from leaks import files_with
from playing import CLICK, script
from website import Website


def encoded(value):
    return base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip("=")


PASSWORD = "C4nary-password"
SIGNATURE = "c2lnbmF0dXJlLW9mLWFkYS0xMjM0NTY"
JWT = f"{encoded({'alg': 'HS256'})}.{encoded({'sub': 'Ada'})}.{SIGNATURE}"
BEARER = "opaque+canary/bearer="
REFRESH = "9b2f6c1e-7d3a-4f58-a6c4-0e91d5b7a283"
COOKIE = "Zk3vQ9x7Lm2pR8sT1uWy"
HIDDEN = "h1dd3n-c4nary-5ession"
STORED = "st0r3d-c4nary-t0k3n"
ENCLOSED = "enclosed-canary-refresh"
ENVELOPE = encoded({"user": "Ada", "refresh_token": ENCLOSED})
CANARIES = [PASSWORD, SIGNATURE, "canary/bearer", quote("canary/bearer", safe=""), REFRESH, COOKIE, HIDDEN, STORED,
            ENCLOSED, ENVELOPE]

PAGE = "<input class=big type=password id=word>" + script("""word.onchange = async () => {
    const session = await (await fetch('/api/login', {method: 'POST', body: word.value})).json();
    const headers = {Authorization: 'Bearer ' + session.pass};
    const reply = await fetch('/api/me?key=' + encodeURIComponent(session.pass), {
      method: 'POST', headers, body: JSON.stringify([session.refresh_token, localStorage.authToken])});
    const cookies = Object.fromEntries(document.cookie.split('; ').map(cookie => cookie.split('=')));
    say(JSON.parse(atob(session.id.split('.')[1])).sub, await reply.text(), cookies.theme, cookies.sid.length,
        JSON.parse(atob(cookies.auth.slice(7))).user, /^[0-9a-f-]{14}4[0-9a-f-]{21}$/.test(session.refresh_token));
    console.log(session, document.cookie);
    throw new Error('no access with ' + session.pass);
  }""")


def log_in(request):
    body = json.dumps({"id": JWT, "pass": BEARER, "refresh_token": REFRESH, "echo": HIDDEN}).encode()
    request.send_response(200 if request.body.decode() == PASSWORD else 401)
    for cookie in [f"sid={COOKIE}", f"session={HIDDEN}; HttpOnly", "theme=dusk", f"auth=base64-{ENVELOPE}"]:
        request.send_header("Set-Cookie", cookie + "; Path=/")
    request.send_header("Content-Length", len(body))
    request.end_headers()
    request.wfile.write(body)


def me(request):
    request.reply("member" if f"session={HIDDEN}" in request.headers.get("Cookie", "") else "stranger")


@pytest.fixture
def site(tmp_path):
    with Website({"/": PAGE, "/api/login": log_in, "/api/me": me}) as site:
        (tmp_path / "state.json").write_text(json.dumps(
            {"origins": [{"origin": site.url, "localStorage": [{"name": "authToken", "value": STORED}]}]}))
        (tmp_path / "shop.yaml").write_text(json.dumps({
            "base_url": site.url, "storage_state": "state.json", "tape": ["/api/*"],
            "steps": [{"launch": "/"}, CLICK, {"type": {"env": "WORD"}}, {"press": "Enter"}]}))
        yield site


def test_no_command_writes_a_credential_into_what_may_be_shared(retake, site, tmp_path):
    def run(*arguments, status=0):
        return retake(*arguments, status=status, env={"WORD": PASSWORD}).stdout

    run("record", "shop.yaml", "-o", "run.retake")
    assert files_with(SIGNATURE, tmp_path / "run.retake") and not files_with(PASSWORD, tmp_path / "run.retake")
    run("show", "run.retake", "-o", "shared/card.html")
    run("export", "run.retake", "-o", "shared/files")
    run("export", "run.retake", "--flow", "-o", "shared/flow.yaml")
    run("export", "run.retake", "--trace", "-o", "shared/trace.json")
    run("replay", "run.retake", "--out", "shared/replayed")
    run("replay", "run.retake", "--live", "--secret", "WORD", "--out", "shared/live")
    run("minimize", "run.retake", "--error", "-o", "shared/bug.yaml")
    run("check", "shop.yaml", "--out", "shared/first", status=1)
    run("show", "shared/first", "-o", "shared/report.html")
    run("approve", "--out", "shared/first")
    logins = site.visits.count("/api/login")
    run("check", "shop.yaml", "--out", "shared/second")
    found = {canary: files_with(canary, tmp_path / "shared", tmp_path / "shop") for canary in CANARIES}
    assert found == dict.fromkeys(CANARIES, [])

    said = "Ada member dusk 20 Ada true"
    assert "results.json" in files_with(said, tmp_path / "shared/second")
    assert said in run("replay", "shared/first/shop.retake", "--json")
    assert said in run("record", "shared/bug.yaml", "-o", "bug.retake", "--json")
    assert site.visits.count("/api/login") == logins


def test_a_stand_in_for_a_token_reaches_no_server(retake, site, tmp_path):
    flow = tmp_path / "shop.yaml"
    flow.write_text(flow.read_text().replace("/api/*", "/api/login"))
    retake("check", "shop.yaml", status=1, env={"WORD": PASSWORD})
    retake("approve")
    assert "was kept from its server" in retake("check", "shop.yaml", status=1, env={"WORD": PASSWORD}).stdout
    assert site.visits.count("/api/me") == 1


def test_a_run_is_taken_over_logged_in(retake, site):
    retake("record", "shop.yaml", "-o", "run.retake", env={"WORD": PASSWORD})
    take_over = ["takeover", "run.retake", "--secret", "WORD", "-o", "other.retake"]
    assert "take over with --live" in retake(*take_over, env={"WORD": PASSWORD}).stderr
    retake(*take_over, "--live", env={"WORD": PASSWORD}, input="navigate: /api/me")
    assert f"session={HIDDEN}" in site.heard[-1].headers["Cookie"] and site.heard[-1].command == "GET"
