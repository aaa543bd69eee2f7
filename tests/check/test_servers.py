"""Checks against real servers: one for the suite, logins and tapes."""

import re
import sys

import pytest

# Counts its starts and its logins in a file. What /api/price says is in another.
SERVER = r"""
import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

def note(line):
    with open("server.log", "a") as log:
        print(line, file=log)

class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        note(self.path)
        if self.path == "/crash":
            print("out of plant food", flush=True)
            os._exit(3)
        body = Path("site/index.html").read_text().replace("COOKIE", self.headers.get("Cookie", "nobody"))
        self.send_response(404 if self.path == "/gone" else 200)
        if self.path == "/login":
            self.send_header("Set-Cookie", "user=ada; HttpOnly")
            body = "<script>localStorage.theme = 'dusk'</script>"
        if self.path.startswith("/api/"):
            body = Path("price").read_text()
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(body.encode())

server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
note("start")
print(f"http://127.0.0.1:{server.server_port}/", flush=True)
server.serve_forever()
"""


@pytest.fixture
def served(project):
    project.write("server.py", SERVER)
    project.write("retake.yaml", f"run: {sys.executable} server.py\nviewport: 320x200\n")
    return project


def requests(project):
    return (project.folder / "server.log").read_text().split()


def test_flows_share_one_server_and_one_login_on_any_port(served):
    served.append("site/index.html", "<script>console.log('COOKIE', localStorage.theme); fetch('/gone')</script>")
    served.write("login.yaml", "steps: [launch: /login]")
    served.write("other.yaml", "steps: [launch: /]")
    served.append("retake.yaml", "login: login.yaml\n")
    served.accept()
    launches = {run["name"]: run["steps"][0]["step"]["text"] for run in served.results()["runs"]}
    assert "user=ada dusk" in launches["cart.yaml"] and "user=ada dusk" in launches["other.yaml"]
    assert requests(served).count("start") == 1
    assert requests(served).count("/login") == 2  # Once for the others, and once as a flow of its own.
    served.check()


def test_a_tape_stands_in_for_the_back_end(served):
    served.write("price", "38")
    served.append("site/index.html", "<script>fetch('/api/price').then(r => r.text()).then(t => out.after(t))</script>")
    served.append("retake.yaml", "tape: /api/*\n")
    served.accept()
    assert "tape.retake" in served.files()

    served.write("price", "45")
    served.edit("cart.yaml", "  - click", "  - wait: 1s\n    compare: false\n  - click")
    served.check()
    assert requests(served).count("/api/price") == 1

    served.edit("site/index.html", "Buy", "Order")  # The rest of the site is live.
    served.accept()
    served.accept("--live")
    served.check()
    assert requests(served).count("/api/price") == 2


def test_a_request_that_the_tape_only_resembles_is_named(served, retake):
    served.write("price", "38")
    served.append("site/index.html", "<script>fetch('/api/price?plant=fern')</script>")
    served.append("retake.yaml", "tape: /api/*\n")
    served.accept()
    assert retake("check", ".").stderr == ""
    served.edit("site/index.html", "=fern", "=oak")
    assert re.search("cart.yaml, step 1: GET .*=oak has no exact match.*--live", retake("check", ".").stderr)


def test_a_login_uses_its_tape_only_for_a_flow_that_uses_one(served):
    served.write("login.yaml", "steps: [launch: /login]")
    served.append("retake.yaml", "tape: /login\n")
    served.append("cart.yaml", "login: login.yaml\n")
    served.accept()
    served.check()
    assert requests(served).count("/login") == 2  # Both were in the check that recorded the tapes.
    served.append("cart.yaml", "tape: null\n")
    served.check()
    assert requests(served).count("/login") == 3


def test_a_port_that_the_page_shows_is_no_difference(served):
    served.append("site/index.html", """<p id=address></p><input id=link style="width: 300px"><script>
        address.textContent = 'At ' + location.host
        link.value = location.href
        console.error('no way back to', encodeURIComponent(location.href))</script>""")
    served.accept()
    served.check()
    served.edit("site/index.html", "<p id=address", "<p style='color: red' id=address")
    assert "p#address: color" in served.check(status=1)
    served.edit("site/index.html", "<p style='color: red'", "<p")
    served.edit("site/index.html", "'At '", "'On '")
    assert "p#address: text" in served.check(status=1)


@pytest.mark.parametrize("old, new", [("teal", "red"), (":3000", ":8080")], ids=["its ground", "a port of no site"])
def test_a_shown_port_hides_no_other_edit(served, old, new):
    served.append("site/index.html", """<div style="background: teal"><p id=address></p></div><p>localhost:3000</p>
        <script>address.textContent = location.host</script>""")
    served.accept()
    served.edit("site/index.html", old, new)
    assert "1 different" in served.check(status=1)


def test_a_server_that_dies_is_an_error_with_its_output(served, retake):
    served.accept()
    served.edit("site/index.html", 'onclick="', "onclick=\"fetch('/crash'); ")
    assert "out of plant food" in retake("check", ".", status=2).stderr
    assert "it ended in an error" in retake("approve", status=2).stderr


def test_base_url_replaces_the_site(approved, retake):
    assert "ERR_CONNECTION_REFUSED" in retake("check", ".", "--base-url", "http://127.0.0.1:2", status=2).stderr
