"""A display, a site that tells what happens in it, and xdotool as the person."""

import functools
import os
import queue
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path):
    """No test may reach the desktop or the profile of whoever runs it."""
    for name in list(os.environ):
        if name.startswith(("RETAKE_BROWSER_", "BOR_BROWSER_", "RETAKE_TOKEN")) or name.endswith("DISPLAY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("RETAKE_BROWSER_PROFILE", str(tmp_path / "profile"))


@pytest.fixture
def display(monkeypatch, environment):
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-noreset"],
                          stdout=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("DISPLAY", ":" + server.stdout.readline().strip())
        yield
        server.terminate()


class Handler(SimpleHTTPRequestHandler):
    def do_POST(self):
        self.server.queues[self.path].put(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.send_response(204)
        self.end_headers()


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), functools.partial(Handler, directory=Path(__file__).parent / "site"))
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.queues = {"/tell": queue.Queue(), "/origin": queue.Queue()}
        self.heard = []

    def expect(self, *lines):
        for line in lines:
            assert self.queues["/tell"].get(timeout=30) == line
            self.heard.append(line)


@pytest.fixture
def site():
    with Site() as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


class Person:
    def __init__(self, site):
        self.site = site
        self.origin = (0, 0)

    def do(self, *words):
        subprocess.run(["xdotool", *map(str, words)], check=True, timeout=30)

    def find_page(self):
        """Moves the mouse until a page that has just loaded feels it. Chrome drops input before the first paint."""
        for nudge in range(300):
            self.do("mousemove", 700 + nudge % 2, 600)
            try:
                self.origin = tuple(map(round, map(float, self.site.queues["/origin"].get(timeout=0.1).split())))
                return
            except queue.Empty:
                pass
        raise TimeoutError("no page is under the mouse")

    def move(self, x, y, *more):
        self.do("mousemove", self.origin[0] + x, self.origin[1] + y, *more)

    def click(self, x, y):
        self.move(x, y, "click", 1)


@pytest.fixture
def person(site, display):
    return Person(site)
