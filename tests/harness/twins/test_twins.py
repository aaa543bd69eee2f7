"""A page cannot tell that Retake is there: each case of cases.js gives its expected result with and without it.

All the cases share one plain browser, one recording on each clock and one replay.
"""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from playing import Run
from website import Website

HERE = Path(__file__).parent
EMPTY_MODULE = b"\0asm\1\0\0\0"
FILES = {"/empty.wasm": EMPTY_MODULE, "/empty.bin": EMPTY_MODULE, "/scope/worker.js": "",
         "/count.webm": (HERE.parent / "count.webm").read_bytes()}


def output(*command, cwd=HERE):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, timeout=600)
    assert done.stdout, done.stderr
    return done.stdout


CASES = json.loads(output("node", "-e", "import('./cases.js').then(cases => console.log(JSON.stringify(cases)))"))


def results(lines):
    said = (line.split(" ", 2) for line in lines if line.startswith("RESULT "))
    return {name: json.loads(result) for _, name, result in said}


def steps_of(run, name):
    first = 2 * list(CASES).index(name) + 1
    return run[first:first + 2]


@pytest.fixture(scope="module")
def far_port():
    with subprocess.Popen(["node", HERE / "server.js"], stdout=subprocess.PIPE, text=True) as server:
        yield int(server.stdout.readline())
        server.kill()


@pytest.fixture(scope="module")
def site(root, far_port, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    for entry, *options in [("page.js", "--splitting", "--format=esm"), ("workbox_worker.js", "--minify")]:
        subprocess.run([root / "node_modules/.bin/esbuild", HERE / entry, "--bundle", *options, "--log-level=warning",
                        f"--outdir={folder}"], check=True)
    shutil.copy(root / "node_modules/msw/lib/mockServiceWorker.js", folder)
    scripts = {f"/{path.name}": path.read_bytes() for path in folder.iterdir()}
    page = f"<link rel=icon href=data:,><body data-port={far_port}>Twin<script type=module src=/page.js></script>"
    pages = {f"/{name}": (page, case.get("headers", {})) for name, case in CASES.items()}
    with Website({"/": "", **FILES, **scripts, **pages}) as website:
        yield website


@pytest.fixture(scope="module")
def record_all(program, site, tmp_path_factory):
    def run(clock):
        folder = tmp_path_factory.mktemp(clock)
        ended = {"wait_for": {"selector": "html[data-said]", "limit": "8s"}}
        steps = [step for name in CASES for step in ({"navigate": f"/{name}"}, ended)]
        flow = {"base_url": site.url, "time": "2025-01-15T10:00:00Z", "steps": [{"launch": "/"}, *steps]}
        (folder / "flow.json").write_text(json.dumps(flow))
        recorded = output(program, "record", "flow.json", "-o", "run.retake", "--json", "--clock", clock, cwd=folder)
        return Run(json.loads(recorded)), folder / "run.retake"

    return run


@pytest.fixture(scope="module")
def plain(site):
    urls = [f"{site.url}/{name}" for name in CASES]
    return results(output("node", "plain.js", shutil.which("chromium-headless-shell"), *urls).splitlines())


@pytest.fixture(scope="module")
def virtual(record_all):
    return record_all("virtual")


@pytest.fixture(scope="module")
def real(record_all):
    return record_all("real")


@pytest.fixture(scope="module")
def replayed(program, virtual):
    return Run(json.loads(output(program, "replay", virtual[1], "--json", "--exact"))["runs"][0])


@pytest.mark.parametrize("name", CASES)
def test_in_plain_chromium(plain, name):
    assert plain.get(name) == CASES[name]["expected"]


@pytest.mark.parametrize("name", CASES)
def test_on_the_real_clock(real, name):
    assert results(real[0].logs).get(name) == CASES[name]["expected"]


@pytest.mark.parametrize("name", CASES)
def test_on_the_virtual_clock(virtual, name):
    assert results(virtual[0].logs).get(name) == CASES[name]["expected"]
    assert not any("did not finish" in step.text for step in steps_of(virtual[0], name))


@pytest.mark.parametrize("name", CASES)
def test_the_replay_is_the_same(virtual, replayed, name):
    before, after = ([(step.text, step.picture, step.aspects) for step in steps_of(run, name)]
                     for run in (virtual[0], replayed))
    assert before and after == before
