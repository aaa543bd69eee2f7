"""Each kind of race is found once, with evidence that works, and is not reported once it is mended."""

import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from races import FAULTS, HARMLESS, PRELUDE, RACES, click
from website import Website


@pytest.fixture(scope="module")
def files(root):
    bundle = subprocess.run([root / "node_modules/.bin/esbuild", Path(__file__).with_name("frameworks.js"), "--bundle",
                             "--minify", "--define:__VUE_OPTIONS_API__=false"], capture_output=True, check=True).stdout
    return {"/frameworks.js": bundle, "/library.js": "const library = {}", "/plugin.js": "library.plugin = 1"}


@pytest.fixture
def site(files):
    with Website(dict(files)) as website:
        yield website


@pytest.fixture
def shake(retake, site, tmp_path):
    def run(page, steps, *options, status, out="out"):
        site.files["/"] = PRELUDE + page
        (tmp_path / "a.json").write_text(json.dumps({"base_url": site.url, "steps": [{"launch": "/"}, *steps]}))
        done = retake("shake", "a.json", "--json", "--out", out, "--budget", "10m", *options, status=None)
        summary, *findings = json.loads(done.stdout)["runs"]
        sentences = [found["finding"]["sentence"] for found in findings]
        assert done.returncode == status, (sentences, summary, done.stderr)
        return summary.get("coverage"), sentences

    return run


@pytest.mark.parametrize("name", [*RACES, *FAULTS])
def test_a_bug_is_found_once_and_not_when_mended(shake, retake, name):
    page, sentence, *steps = {**RACES, **FAULTS}[name]
    options = ["--faults"] if name in FAULTS else []
    _, [found] = shake(page.replace("MENDED", "false"), steps, *options, status=1)
    assert sentence in found
    if "throws" not in sentence:
        retake("record", "out/a.race-1.yaml", "-o", "racy.retake", status=2)
    coverage, _ = shake(page.replace("MENDED", "true"), steps, *options, status=0, out="none")
    assert coverage["tried"] == coverage["schedules"] and "inconclusive" not in coverage
    assert ("impossible" in coverage) == (name in ("disabled", "ignored"))
    if name not in ("disabled", "ignored"):
        retake("record", "out/a.race-1.yaml", "-o", "mended.retake")


def test_times_chance_and_toasts_are_no_finding(shake):
    assert shake(HARMLESS, [click("Open"), click("Paid")], status=0) == ({"schedules": 1, "tried": 1}, [])


def test_a_guarded_write_and_its_refresh_are_no_finding(shake):
    page = """<button>Add</button><script>let busy; onclick = async () => { if (busy) return; busy = true;
        await fetch('/api/echo', {method: 'POST', body: 'one'});
        out.textContent = await (await fetch('/api/count')).text(); busy = false }</script>"""
    assert shake(page, [click("Add"), click("Add")], status=0)[1] == []


def test_a_findings_flow_holds_no_login(retake, site, tmp_path):
    page, _, *steps = RACES["search"]
    site.files["/"] = PRELUDE + page.replace("MENDED", "false")
    cookie = {"name": "session", "value": "kept-close", "domain": "127.0.0.1", "httpOnly": True}
    (tmp_path / "a.json").write_text(json.dumps({
        "storage_state": {"cookies": [cookie]}, "headers": {"X-Key": "kept-close"},
        "steps": [{"launch": site.url}, {"network": {"reset": True}}, *steps]}))
    retake("shake", "a.json", status=1)
    assert not [path for path in tmp_path.glob("retake-races/*") if b"kept-close" in path.read_bytes()]
    retake("record", "retake-races/a.race-1.yaml", "-o", "racy.retake", status=2)


def test_a_trial_that_leaves_the_tape_is_counted_and_no_server_sees_it(shake, site):
    page = """<button>Send</button><script>let user = 'nobody'; get('Ada').then(name => user = name);
        onclick = () => fetch('/api/count', {method: 'POST', body: user})</script>"""
    coverage, _ = shake(page, [click("Send")], status=0)
    assert coverage["inconclusive"] == 1 and site.visits.count("/api/count") == 1


def test_the_manuals_example_with_its_evidence(retake, root, tmp_path):
    said = retake("shake", root / "docs/example/finder.yaml", status=1).stdout
    [sentence] = [line for line in said.splitlines() if line.startswith("GET")]
    assert all(sentence in (root / page).read_text() for page in ("README.md", "docs/shake.md"))
    retake("replay", "retake-races/finder.race-1.retake", "--exact")
    [step] = json.loads((tmp_path / "retake-races/results.json").read_text())["runs"][1]["steps"]
    assert {difference["aspect"] for difference in step["differences"]} == {
        "ASPECT_OUTLINE", "ASPECT_NETWORK", "ASPECT_PIXELS"}
    assert step["expected_path"] == "finder.race-1.in-order.png" and step["comparison"]["regions"]
    suite = ElementTree.parse(tmp_path / "retake-races/junit.xml").getroot()
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert suite.find(".//failure").get("message") == sentence

    retake("record", root / "docs/example/finder.yaml", "-o", "run.retake")
    assert sentence in retake("shake", "run.retake", status=1).stdout
    assert not list(tmp_path.glob("retake-races/finder.*"))


def test_what_cannot_be_shaken_says_why(retake, shake):
    shake("", [{"expect": {"text": "absent", "timeout": "50ms"}}], status=2)
    shake("", [], status=0)
    assert "virtual clock" in retake("shake", "a.json", "--clock", "real", "--budget", "1s", status=2).stderr
    assert "such as 90s" in retake("shake", "a.json", "--budget", "soon", status=2).stderr
