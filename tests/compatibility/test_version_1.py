"""Files of format version 1, which every later release must open. Never change what is in v1/."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def frozen(tmp_path):
    shutil.copytree(Path(__file__).parent / "v1", tmp_path, dirs_exist_ok=True)


def test_a_transcript_opens_whole(retake, tmp_path):
    assert retake("export", "shop.retake", "-o", "out").stderr == ""
    records = json.loads((tmp_path / "out/transcript.json").read_text())["records"]
    steps = [record["step"] for record in records if "step" in record]
    assert (records[0]["header"]["format_version"], len(steps), "end" in records[-1]) == (1, 9, True)
    for step in steps[:-1]:
        picture = (tmp_path / f"out/{step['index']:03}.png").read_bytes()
        assert hashlib.sha256(picture).hexdigest() == step["screenshot"]["blob_id"]
    assert "The receipt was not sent (404)" in (tmp_path / "out/007.txt").read_text()


def test_a_transcript_replays(retake, root):
    done = retake("replay", "shop.retake", "--fonts", root / "golden/site/fonts", "--json", status=None)
    [run] = json.loads(done.stdout)["runs"]
    aspects = {difference["aspect"] for step in run["steps"] for difference in step.get("differences", [])}
    # Another build of the browser may draw other pixels, and the replay then warns of it.
    assert (len(run["steps"]), aspects - ({"ASPECT_PIXELS"} if run.get("warnings") else set())) == (9, set())


def test_goldens_pass_with_their_tape_and_explain_a_change(retake, tmp_path):
    retake("check", "suite")
    page = tmp_path / "suite/site/index.html"
    page.write_text(page.read_text().replace("#1f6f4a", "#3d5afe"))
    assert "div#box: background-color #1f6f4a → #3d5afe" in retake("check", "suite", status=1).stdout


def test_results_open(retake, tmp_path):
    retake("show", "results", "-o", "report.html")
    assert "button#buy: background-color" in (tmp_path / "report.html").read_text()
