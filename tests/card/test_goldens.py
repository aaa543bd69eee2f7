"""How the card looks. After a change that is meant: `retake approve tests/card/flows --out FOLDER`, as printed."""

import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


def test_the_pages_match_their_goldens_in_both_themes(retake, root, fixtures, tmp_path):
    retake("show", fixtures / "shop.retake", "-o", "transcript.html")
    retake("show", fixtures / "results", "-o", "report.html")
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        retake("check", "tests/card/flows", "--base-url", f"http://127.0.0.1:{site.server_port}",
               "--out", tmp_path / "out", cwd=root)
        site.shutdown()
