import http.server
import json
import threading
from types import SimpleNamespace

import pytest

# Each button is 100 px square, in a row.
PAGE = b"""<!doctype html><style>body { margin: 0; display: flex } button { width: 100px; height: 100px }</style>
<button id=arm onclick="armed = true">Arm</button>
<button id=load onclick="fetch('/rounds').then((r) => r.json()).then((n) => rounds = n)">Load</button>
<button id=fire onclick="if (armed && rounds) throw new Error('boom')">Fire</button>
<button id=count onclick="this.textContent = ++count">0</button>
<button id=ask onclick="fetch('/ask?n=' + count).then((r) => r.text()).then(console.log, () => console.log('bad'))">
Ask</button>
<button id=dead>Dead</button>
<button id=lost onclick="fetch('/lost')">Lost</button>
<input id=word>
<script>let armed = false, rounds = 0, count = 0</script>"""


@pytest.fixture
def site():
    """A live server. `requests` has the paths that it was asked for."""
    state = SimpleNamespace(requests=[], answers={"/": PAGE, "/rounds": b"6"})

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests.append(self.path)
            body = state.answers.get(self.path)
            self.send_response(404 if body is None else 200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(body or b"")

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        state.url = f"http://127.0.0.1:{server.server_port}/"
        yield state
        server.shutdown()


@pytest.fixture
def record(retake, site, tmp_path):
    """Records steps against the site into run.retake. "#id" stands for a click on that element."""

    def run(*steps, **options):
        steps = [{"click": {"selector": step}} if str(step).startswith("#") else step for step in steps]
        (tmp_path / "run.yaml").write_text(json.dumps({"steps": [{"launch": site.url}, *steps]}))
        retake("record", "run.yaml", "-o", "run.retake", **options)
        site.requests.clear()

    return run


@pytest.fixture
def findings(retake):
    """What inspect finds in a transcript, as (step, kind)."""
    return lambda name: [(f["step"], f["kind"])
                         for f in json.loads(retake("inspect", name, "--json").stdout)["findings"]]
