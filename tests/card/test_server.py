"""The HTTP server of `retake serve --http`, and its live pages."""

import http.client
import json
import shutil
import socket
import ssl
import subprocess
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from web import click, fetch, has, lacks, sees


@pytest.fixture
def serve(start, fixtures, tmp_path):
    """Starts a service whose folder holds shop.retake, and returns its HTTP address."""
    (tmp_path / "runs").mkdir()
    shutil.copy(fixtures / "shop.retake", tmp_path / "runs")
    return lambda *more: start("serve", "--listen", "127.0.0.1:0", "--http", ":0", "--dir", "runs", *more)["http"]


def events(url):
    with urllib.request.urlopen(urllib.request.Request(url, headers={"Accept": "text/event-stream"}),
                                timeout=60) as body:
        yield from (json.loads(line[6:]) for line in body if line.startswith(b"data: "))


def test_a_past_session_is_listed_and_opens_with_the_token(serve, browse):
    url = serve("--token", "open&sesame")
    assert url.startswith("http://127.0.0.1:")
    steps = browse(f"{url}/?token=open%26sesame", sees("9 steps"), click(".session"), sees("Step 1 of 9"),
                   sees("Finished"))
    statuses = {request["status"] for step in steps
                for request in step.get("requests", []) if "pictures" in request["url"]}
    assert statuses == {200}


def test_steps_are_pushed_as_they_start_and_end(serve, browse, monkeypatch, tmp_path):
    release = threading.Event()

    class Site(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/slow":
                release.wait(60)
            self.send_response(200)
            self.end_headers()

    monkeypatch.setenv("RETAKE_BROWSER_HEADLESS", "true")
    monkeypatch.setenv("RETAKE_BROWSER_PROFILE", str(tmp_path / "profile"))
    url = serve("--token", "t")
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as site, ThreadPoolExecutor() as pool:
        threading.Thread(target=site.serve_forever, daemon=True).start()

        def visit(path):
            body = json.dumps({"url": f"http://127.0.0.1:{site.server_port}{path}"})
            return json.loads(fetch(f"{url}/api/browser/open?token=t", "POST", body).data)

        listing = events(f"{url}/api/sessions?token=t")
        assert next(listing)["total"] == 1
        name = visit("/")["session_id"] + ".retake"
        newest = next(now["sessions"][0] for now in listing if now["total"] == 2 and now["sessions"][0]["steps"] == 1)
        assert (newest["name"], newest["state"]) == (name, "running")

        stream = events(f"{url}/api/sessions/{name}/events?token=t")
        assert [next(iter(next(stream))) for _ in range(4)] == ["header", "step_start", "step", "state"]
        slow = pool.submit(visit, "/slow")
        assert next(stream)["step_start"]["index"] == 2
        page = f"{url}/sessions/{name}?token=t"
        try:
            browse(page, has("header .tile .spinner"), sees("Navigate"), sees("Step 1 of 1"))
        finally:
            release.set()
        assert next(stream)["step"]["url"] == slow.result()["step"]["url"]
        browse(page, sees("Step 2 of 2"), lacks("header .tile .spinner"), sees("Live"))
        fetch(f"{url}/api/browser/close?token=t", "POST")
        assert list(stream)[-1] == {"state": "finished"}
        site.shutdown()


def test_host_and_origin_are_checked(serve):
    url = serve()
    port = url.rsplit(":", 1)[1]
    for host, status in [(f"localhost:{port}", 200), (f"[::1]:{port}", 200), ("other.example", 403),
                         (f"localhost.other.example:{port}", 403), ("127.0.0.1.other.example", 403), ("", 403)]:
        assert fetch(f"{url}/api/sessions", headers={"Host": host}).status == status, host
    for origin, status in [(url, 200), ("http://other.example", 403), ("http://127.0.0.1:1", 403), ("null", 403)]:
        assert fetch(f"{url}/api/sessions", headers={"Origin": origin}).status == status, origin


def test_nothing_outside_the_folder_is_served(serve, fixtures, tmp_path):
    url = serve()
    shutil.copy(fixtures / "shop.retake", tmp_path / "outside.retake")
    (tmp_path / "runs/link.retake").symlink_to(tmp_path / "outside.retake")
    for name in ["../outside.retake", "..%2Foutside.retake", f"{tmp_path}/outside.retake", "link.retake",
                 "shop.retake%00.retake"]:
        assert fetch(f"{url}/sessions/{name}").status == 404, name
        assert fetch(f"{url}/api/sessions/{name}/events").status == 404, name
    assert fetch(f"{url}/api/sessions/shop.retake/pictures/7-abc").status == 404
    assert [session["name"] for session in json.loads(fetch(f"{url}/api/sessions").data)["sessions"]] == ["shop.retake"]


def test_torn_and_damaged_files_are_listed_as_such(serve, fixtures, tmp_path):
    url = serve()
    (tmp_path / "runs/torn.retake").write_bytes((fixtures / "shop.retake").read_bytes()[:-3])
    (tmp_path / "runs/text.retake").write_text("not a transcript")
    sessions = json.loads(fetch(f"{url}/api/sessions").data)["sessions"]
    assert {session["name"]: session["state"] for session in sessions} == \
        {"shop.retake": "finished", "torn.retake": "unfinished", "text.retake": "damaged"}


def test_tls_and_the_token(serve, tmp_path):
    subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=retake "
                   "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem".split(), cwd=tmp_path,
                   check=True)
    url = serve("--token", "right", "--tls-cert", "cert.pem", "--tls-key", "key.pem")
    context = ssl.create_default_context(cafile=tmp_path / "cert.pem")
    for token, status in [("right", 200), ("wrong", 401), ("righ", 401), ("", 401)]:
        assert fetch(f"{url}/", headers={"Authorization": f"Bearer {token}"}, context=context).status == status
    assert b"customElements.define" in fetch(f"{url}/card.js", context=context).data


def test_bad_requests_get_an_answer_and_harm_no_other(serve):
    url = serve()
    host, port = url.removeprefix("http://").split(":")
    with socket.create_connection((host, port)):  # A client that says nothing.
        for request, status in [(b"nonsense\r\n\r\n", b"400"),
                                (b"GET /%zz HTTP/1.1\r\nHost: localhost\r\n\r\n", b"400"),
                                (b"POST / HTTP/1.1\r\nContent-Length: 99999999\r\n\r\n", b"413")]:
            with socket.create_connection((host, port)) as client:
                client.sendall(request)
                assert client.makefile("rb").readline().split()[1] == status
        connection = http.client.HTTPConnection(host, port)
        for method, has_body in [("HEAD", False), ("GET", True)]:
            connection.request(method, "/")
            assert bool(connection.getresponse().read()) == has_body


def test_a_taken_port_is_named(serve, retake, fixtures):
    port = serve().rsplit(":", 1)[1]
    assert "in use" in retake("show", fixtures / "shop.retake", "--port", port, status=2).stderr


def test_a_session_of_another_process_is_live_and_the_address_follows_it(serve, browse, program, tmp_path):
    url = serve()
    with subprocess.Popen([program, "mcp", "--dir", tmp_path / "runs"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as other:
        for arguments in ({"action": "launch", "url": "data:text/html,page"}, {"action": "scroll_down"}):
            call = {"id": 1, "method": "tools/call", "params": {"name": "browser_action", "arguments": arguments}}
            print(json.dumps(call), file=other.stdin, flush=True)
            other.stdout.readline()
        [session] = [one for one in json.loads(fetch(f"{url}/api/sessions").data)["sessions"] if one["steps"] == 2]
        assert session["state"] == "running"
        steps = browse(f"{url}/sessions/{session['name']}", sees("Live"), sees("Step 2 of 2"), {"wait": "1s"})
        assert steps[-1]["url"].endswith("#step=2")
        other.kill()
    assert next(now for now in events(f"{url}/api/sessions/{session['name']}/events")
                if now.get("state", "running") != "running") == {"state": "unfinished"}
    assert "sent" in json.loads(fetch(f"{url}/api/sessions/shop.retake/requests/1").data)
