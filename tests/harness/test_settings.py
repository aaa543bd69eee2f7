import json
import subprocess

from playing import CLICK, button, script

REPORT = """[new Intl.NumberFormat().format(1234.5), navigator.language, new Date(0).getHours(),
             new Date().getFullYear()].join(' ')"""


def test_locale_zone_and_time_reach_frames_and_workers(play):
    files = {"/inner": script(f"say({REPORT})"), "/worker.js": f"postMessage({REPORT})"}
    page = script(f"say({REPORT}); new Worker('/worker.js').onmessage = event => say(event.data)")
    run = play(page + "<iframe src=OTHER/inner></iframe>", files=files, locale="de-DE", time_zone="Asia/Tokyo",
               time="2031-06-01")
    assert run.logs == ["1.234,5 de-DE 9 2031"] * 3


def test_the_screen(play):
    page = button("""say(event.clientX, innerWidth, devicePixelRatio,
                         matchMedia('(prefers-color-scheme: dark)').matches)""")
    _, click = play(page, CLICK, viewport="400x300", scale_factor=2, color_scheme="dark")
    assert click.logs == ["100 400 2 true"] and click.size == (800, 600)


def test_headers_and_cookies_reach_the_server(play, tmp_path):
    (tmp_path / "state.json").write_text(json.dumps({"cookies": [
        {"name": "user", "value": "ada", "domain": "127.0.0.1", "path": "/", "expires": -1}], "origins": []}))
    page = script("for (const name of ['X-Team', 'Cookie', 'User-Agent']) "
                  "say(await (await fetch('/api/header?name=' + name)).text())")
    run = play(page, headers={"X-Team": "blue"}, storage_state="state.json", user_agent="Probe")
    assert run.logs == ["blue", "user=ada", "Probe"]


def test_a_self_signed_certificate(play, tmp_path):
    pem = tmp_path / "site.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test", "-keyout", pem,
                    "-out", pem], check=True, capture_output=True)
    page = script("say(location.protocol)")
    assert "ERR_CERT_AUTHORITY_INVALID" in play(page, certificate=pem, status=2)[0].text
    assert play(page, certificate=pem, ignore_certificate_errors=True).logs == ["https:"]


def test_a_second_launch_starts_afresh(play):
    page = script("say(localStorage.seen, document.cookie); localStorage.seen = 1; document.cookie = 'seen=1'")
    assert play(page, "reload", {"launch": "/"}).logs == ["undefined ", "1 seen=1", "undefined "]
