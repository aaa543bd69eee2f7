"""A transcript of format version 2, which every later release must open. Never change what is in v2/."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def frozen(tmp_path):
    shutil.copytree(Path(__file__).parent / "v2", tmp_path, dirs_exist_ok=True)


def test_a_transcript_opens_whole(retake, tmp_path):
    assert retake("export", "desk.retake", "-o", "out").stderr == ""
    records = json.loads((tmp_path / "out/transcript.json").read_text())["records"]
    steps = [record["step"] for record in records if "step" in record]
    assert (records[0]["header"]["format_version"], len(steps), "end" in records[-1]) == (2, 8, True)
    for step in steps[:-1]:
        picture = (tmp_path / f"out/{step['index']:03}.png").read_bytes()
        assert hashlib.sha256(picture).hexdigest() == step["screenshot"]["blob_id"]
    assert [path.read_text() for path in tmp_path.glob("out/downloads/*")] == ["a,b\n"]


def test_it_replays_with_its_storage_streams_mocks_and_secret(retake):
    [run] = json.loads(retake("replay", "desk.retake", "--json", status=None).stdout)["runs"]
    aspects = {difference["aspect"] for step in run["steps"] for difference in step.get("differences", [])}
    # Another build of the browser may draw other pixels, and the replay then warns of it.
    assert aspects - ({"ASPECT_PIXELS"} if run.get("warnings") else set()) == set()
    logs = {entry["text"] for step in run["steps"] for entry in step["step"].get("logs", [])}
    assert {"stored ada", "event one", "socket hello", "socket ping", "mocked 503", "pieces one two three"} <= logs
