"""The routes under /api/browser/."""

import base64
import contextlib
import json
import subprocess
import urllib.error
import urllib.request

import pytest


@pytest.fixture
def serve(program, tmp_path):
    """Starts a service, and returns a function that calls one of its routes and gives the status and the body."""
    with contextlib.ExitStack() as stack:
        def start(*arguments):
            command = [program, "serve", "--listen", "127.0.0.1:0", "--http", ":0", "--dir", "runs", "--json"]
            process = stack.enter_context(subprocess.Popen([*command, *arguments], cwd=tmp_path,
                                                           stdout=subprocess.PIPE))
            stack.callback(process.terminate)
            url = json.loads(process.stdout.readline())["http"]

            def call(route, body=None, token="key", accept="*/*"):
                data = None if body is None else (body if isinstance(body, str) else json.dumps(body)).encode()
                request = urllib.request.Request(f"{url}/api/browser/{route}", data,
                                                 {"Authorization": f"Bearer {token}", "Accept": accept})
                try:
                    with urllib.request.urlopen(request, timeout=60) as response:
                        return response.status, json.load(response) if accept == "*/*" else response.read()
                except urllib.error.HTTPError as error:
                    return error.code, json.load(error)["error"]

            return call

        yield start


def test_a_program_and_a_person_share_the_window_and_its_profile(retake, serve, site, person, tmp_path):
    call = serve("--token", "key")
    assert call("status") == (200, {"open": False})
    status, opened = call("open", {"url": site.url})
    assert status == 200, opened
    site.expect("loaded Form")
    person.find_page()
    person.click(300, 195)
    site.expect("logged in")

    call("action", {"action": "click", "coordinate": "60,35"})
    call("action", "<browser_action action='type'>ada</browser_action>")
    call("action", {"press": {"key": "Enter"}})
    site.expect("user ada")
    assert call("action", {"action": "click", "coordinate": "5000,5"})[0] == 400
    assert call("open", {"url": "file:///absent.html"})[0] == 403

    picture = call("screenshot")[1]["step"]["screenshot"]
    assert (picture["width"], picture["height"], base64.b64decode(picture["data"])[:4]) == (1024, 720, b"\x89PNG")
    assert call("screenshot", accept="image/png")[1][:4] == b"\x89PNG"
    now = call("status")[1]
    assert (now["open"], now["headless"], now["title"], now["steps"]) == (True, False, "Form", 6)
    assert "is in use" in retake("open", site.url, status=2).stderr

    assert call("close", "")[0] == call("close", "")[0] == 200
    assert call("action", {"action": "scroll_down"})[0] == 409
    assert "7 steps" in retake("export", f"runs/{opened['session_id']}.retake", "-o", "run").stdout
    call("open", {"url": site.url})
    site.expect("loaded Form user=ada")


def test_a_headless_browser_needs_no_display(serve, site, monkeypatch):
    status, error = serve("--token", "key")("open", {"url": site.url})
    assert status == 409 and "there is no display" in error
    monkeypatch.setenv("BOR_BROWSER_HEADLESS", "true")
    monkeypatch.setenv("BOR_BROWSER_CHANNEL", "chromium")
    call = serve("--token", "key")
    assert call("open", {"url": site.url})[1]["step"]["title"] == "Form"
    assert call("status")[1]["headless"]


def test_every_route_needs_the_token_even_on_loopback(serve):
    without, guarded = serve(), serve("--token", "key")
    for route, body in [("status", None), ("open", {}), ("action", {}), ("screenshot", None), ("close", "")]:
        assert guarded(route, body, token="other")[0] == 401
        status, error = without(route, body, token="")
        assert status == 403 and "RETAKE_TOKEN" in error
