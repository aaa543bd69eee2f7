"""`check --changed` skips a flow only where it would pass again, and `--watch` does so on each save."""

import functools
import http.server
import itertools
import json
import random
import shutil
import signal
import subprocess
import threading

import pytest

from website import Website

SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="30"><circle r="30" fill="#111"/></svg>'
# In each file a digit shows in the picture, so an edit can keep the file's size.
SITE = {
    "styled.html": "<link rel=stylesheet href=main.css><p>1<img src=late.svg alt=''>",
    "main.css": "@import 'deep.css'; p { color: #111 }",
    "deep.css": "body { background: url(tile.svg); margin: 1px }",
    "tile.svg": SQUARE,
    "scripted.html": "<p id=out>1</p><script type=module src=main.js></script>",
    "main.js": "import { n } from './part.js'; out.append(1, n, await (await fetch('data.json')).text())",
    "part.js": "export const n = 1",
    "data.json": "[1]",
    "framed.html": "<p>1</p><iframe src=inner.html></iframe>",
    "inner.html": "<p>1</p><script src=inner.js></script>",
    "inner.js": "document.body.append(1)",
    "unused.css": "p { color: #111 }",
}
PAGES = ["styled", "scripted", "framed"]


def outcomes(project, *arguments):
    runs = json.loads(project.check("--json", *arguments, status=None))["runs"]
    return {run["name"].removesuffix(".yaml"): run["outcome"].removeprefix("OUTCOME_").lower() for run in runs}


class Files(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture
def live_site(tmp_path):
    handler = functools.partial(Files, directory=tmp_path / "site")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("seed, is_live", [(1, False), (2, True)])
def test_no_random_edit_of_the_site_is_missed(project, tmp_path, live_site, seed, is_live):
    (tmp_path / "cart.yaml").unlink()
    where = ["--base-url", live_site] if is_live else []
    for name, text in SITE.items():
        project.write(f"site/{name}", text)
    for page in PAGES:
        project.write(f"{page}.yaml", f"steps:\n  - launch: /{page}.html\n")
    project.accept(*where)
    project.check(*where)
    assert outcomes(project, "--changed", *where) == dict.fromkeys(PAGES, "skipped")
    for kept in ["site", "retake-results"]:
        shutil.copytree(tmp_path / kept, tmp_path / ".kept" / kept)

    chance, seen = random.Random(seed), []
    for name in chance.sample([*SITE, "late.svg"], 6):
        text = SITE.get(name, SQUARE)
        if name in SITE and chance.random() < 0.25:
            (tmp_path / "site" / name).unlink()
        else:
            project.write(f"site/{name}", text.replace("1", chance.choice("56789")))
        verdicts = outcomes(project, "--changed", *where)
        seen += verdicts.values()
        skipped = [f"{page}.yaml" for page in PAGES if verdicts[page] == "skipped"]
        assert len(skipped) == (3 if name == "unused.css" else 2), name
        project.retake("check", *skipped, "--out", ".whole", *where)
        for kept in ["site", "retake-results"]:
            shutil.rmtree(tmp_path / kept)
            shutil.copytree(tmp_path / ".kept" / kept, tmp_path / kept)
    assert seen.count("different") >= 4


def test_the_flow_its_goldens_and_its_options_count(approved, tmp_path):
    def outcome(*arguments):
        return outcomes(approved, "--changed", *arguments)["cart"]

    assert outcome() == "passed"
    assert "1 skipped in" in approved.check("--changed")
    assert "<skipped" in (tmp_path / "retake-results/junit.xml").read_text()
    goldens = approved.files()
    assert "Nothing to approve" in approved.retake("approve", ".").stdout and approved.files() == goldens
    approved.append("cart.yaml", "# Only a comment.\n")
    assert outcome() == "skipped"

    (tmp_path / "cart/bought.png").write_bytes(goldens["home-page.png"])
    assert outcome() == "different"
    (tmp_path / "cart/bought.png").write_bytes(goldens["bought.png"])
    assert outcome() == "passed", "a failure forgets the pass before it"
    assert outcome("--browser-flag=--force-prefers-reduced-motion") == "passed"
    approved.append("retake.yaml", "locale: de-DE\n")
    assert outcome("--browser-flag=--force-prefers-reduced-motion") == "passed"


def test_all_that_a_flow_and_its_page_load_counts(project, tmp_path):
    page = """<link rel=preload as=style href=preloaded.css><iframe sandbox=allow-scripts src=boxed.html></iframe>
      <script>window.worker = new Worker('worker.js'); fetch('/mocked'); fetch('slow.json');
      navigator.serviceWorker.register('sw.js').then(() => navigator.serviceWorker.ready)</script>"""
    files = {"site/index.html": page, "site/preloaded.css": "", "site/boxed.html": "<script src=boxed.js></script>",
             "site/boxed.js": "", "site/worker.js": "importScripts('imported.js'); fetch('fetched.json')",
             "site/imported.js": "", "site/fetched.json": "", "site/slow.json": "", "site/cached.json": "",
             "site/sw.js": "oninstall = (event) => event.waitUntil(fetch('cached.json'))",
             "parts/wait.yml": "- wait: 1s\n", "parts/body.txt": "", "parts/style.css": "", "parts/script.js": ""}
    for name, text in files.items():
        project.write(name, text)
    project.write("cart.yaml", json.dumps({
        "compare": False, "style": "parts/style.css", "script": "parts/script.js",
        "mocks": [{"request": "/mocked", "file": "parts/body.txt"}, {"request": "/slow.json", "delay": "100ms"}],
        "steps": [{"launch": "/index.html"}, {"include": "parts/wait.yml"}]}))

    def outcome():
        return json.loads(project.retake("check", "cart.yaml", "--changed", "--json").stdout)["runs"][0]["outcome"]

    assert [outcome(), outcome()] == ["OUTCOME_PASSED", "OUTCOME_SKIPPED"]
    # The other tests show that a response which is noted is read again.
    [note] = (tmp_path / "retake-results/.passes").iterdir()
    assert [name for name in files if name[:5] == "site/" and name[4:].encode() not in note.read_bytes()] == []
    for name in ["wait.yml", "body.txt", "style.css", "script.js"]:
        project.append(f"parts/{name}", "- wait: 2s\n" if name == "wait.yml" else "/**/")
        assert outcome() == "OUTCOME_PASSED", name


def test_what_cannot_be_asked_for_again_always_runs(project, tmp_path):
    pages = {
        "plain": "<script>fetch('/api/echo?text=1')</script>",
        "random": "<script>fetch('/api/unique')</script>",
        "write": "<script>fetch('/api/echo', {method: 'POST'})</script>",
        "cookie": "<script>document.cookie = 'a=b'; fetch('/api/echo?text=1')</script>",
        "socket": "<script>new WebSocket(`ws://${location.host}/api/socket`)</script>",
        "unheld": "<script>new RTCPeerConnection()</script>",
        "secret": "<input type=password autofocus>",
        "now": "",
    }
    (tmp_path / "cart.yaml").unlink()
    with Website({f"/{name}": page for name, page in pages.items()}) as site:
        project.write("retake.yaml", f"base_url: {site.url}\nviewport: 200x100\ncompare: false\n")
        for name in pages:
            project.write(f"{name}.yaml", f"steps:\n  - launch: /{name}\n")
        project.append("secret.yaml", "  - type: hunter2\n")
        project.append("now.yaml", "time: now\n")
        project.check()
        said = project.check("--changed")
        assert [request.command for request in site.heard].count("POST") == 2
    assert "7 passed, 1 skipped" in said and "skipped   plain.yaml" in said
    for reason in ["writes to a live server", "sends a cookie", "live", "not held", "enters a secret", "time: now"]:
        assert any("never skipped" in line and reason in line for line in said.splitlines()), said
    assert len(list((tmp_path / "retake-results/.passes").iterdir())) == 2
    assert "error" in project.retake("check", "plain.yaml", "--changed", status=2).stdout, "the server has gone"


def test_watch_checks_on_each_save(approved, program, tmp_path):
    approved.write("other.yaml", "steps:\n  - launch: data:text/html,\n    compare: false\n")
    with subprocess.Popen([program, "check", ".", "--watch"], cwd=tmp_path, stdout=subprocess.PIPE, text=True) as watch:
        def next_check():
            return "".join(itertools.takewhile(lambda line: not line.startswith("Watching"), watch.stdout))

        try:
            assert "2 passed" in next_check()
            approved.edit("site/index.html", "#0d6efd", "#fd0d6e")
            said = next_check()
            assert "site/index.html changed" in said and "1 skipped, 1 different" in said
            approved.retake("approve", "cart.yaml")
            assert "1 passed, 1 skipped" in next_check()
            watch.send_signal(signal.SIGINT)
            assert watch.wait(60) == 0
        finally:
            watch.kill()


def test_allow_host_holds_record_check_and_replay(project):
    with Website({"/": "<img src=OTHER/api/echo>"}) as site:
        project.write("retake.yaml", f"base_url: {site.url}\n")
        project.write("cart.yaml", "steps:\n  - launch: /\n")
        only = ["--allow-host", "127.0.0.1"]
        assert "[Blocked]" in project.retake("record", "cart.yaml", "-o", "run.retake", *only).stdout
        assert "[Blocked]" in project.retake("replay", "run.retake", "--live", *only).stdout
        project.accept(*only)
        project.check(*only)
        assert "1 skipped" in project.check("--changed", *only)
        assert "/api/echo" not in site.visits
        refused = project.retake("check", ".", "--changed", "--allow-host", "localhost", status=2)
        assert "allowed hosts" in refused.stderr
    assert "no scheme" in project.retake("check", ".", "--allow-host", site.url, status=2).stderr
