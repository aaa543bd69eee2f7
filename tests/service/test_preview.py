"""retake preview, and the dev server behind it."""

import json
import signal
import socket
import subprocess
import sys

import psutil
import pytest

from serving import Recorded, alive, launch, logs, png_size, until

PYTHON_SERVER = f"{sys.executable} -m http.server --bind 127.0.0.1"


@pytest.fixture
def vite(root, tmp_path):
    """The command that serves a page whose script imports a file that is missing."""
    (tmp_path / "index.html").write_text('<link rel=icon href=data:,><script type=module src=/main.js></script>')
    (tmp_path / "main.js").write_text('import { greeting } from "./greeting.js"; console.log(greeting);')
    return [root / "node_modules/.bin/vite", "--port", "0"]


def mend(folder):
    (folder / "greeting.js").write_text('export const greeting = "mended";')


def test_a_missing_import_shows_and_after_the_fix_the_page_is_clean(retake, vite, tmp_path):
    broken = retake("preview", "--", *vite, env={"FORCE_COLOR": "1"}).stdout
    assert "http://localhost:" in broken and "[error]" in broken and "./greeting.js" in broken
    assert "\\x1b" not in broken
    assert png_size((tmp_path / "preview.png").read_bytes()) == (1024, 720)

    mend(tmp_path)
    clean = json.loads(retake("preview", "--json", "-o", "out/home.png", "--viewport", "400x300", "--", *vite).stdout)
    assert "mended" in clean["logs"] and "rror" not in clean["text"]
    assert png_size((tmp_path / clean["screenshot"]).read_bytes()) == (400, 300)
    assert Recorded((tmp_path / clean["transcript"]).read_bytes()).end


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_kept_server_serves_the_next_launch_and_never_outlives_retake(program, vite, service, tmp_path, stop):
    with subprocess.Popen([program, "preview", "--keep", "--json", "--", *vite], cwd=tmp_path,
                          stdout=subprocess.PIPE) as preview:
        try:
            first = json.loads(preview.stdout.readline())
            assert any("[error]" in line for line in first["logs"])
            mend(tmp_path)
            assert "mended" in logs(service.run(launch(first["server_url"]))[0].step)
            servers = psutil.Process(preview.pid).children(recursive=True)
            preview.send_signal(stop)
            preview.wait(60)
        finally:
            preview.kill()
    assert servers and until(lambda: not alive(servers))


def test_a_given_url_and_a_path_are_used(retake, tmp_path):
    (tmp_path / "cart.html").write_text("<link rel=icon href=data:,><script>console.log('the cart')</script>")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    said = retake("preview", "--url", f"127.0.0.1:{port}", "--path", "/cart.html", "--",
                  f"{PYTHON_SERVER} {port} >/dev/null").stdout
    assert "the cart" in said and f"http://127.0.0.1:{port}/cart.html" in said


def test_a_server_that_dies_is_reported_with_its_last_words(retake, tmp_path):
    said = retake("preview", "--", "sh", "-c", "echo 'no such script: dev' >&2; exit 3", status=2).stderr
    assert "exited with status 3" in said and said.endswith("\n  no such script: dev\n")
    assert list(tmp_path.iterdir()) == []
