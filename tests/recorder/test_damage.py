"""What the commands make of a transcript that is not whole."""

import json
import re

import pytest


@pytest.fixture
def whole(root):
    return (root / "tests/compatibility/v1/shop.retake").read_bytes()


def repair(retake, tmp_path, content):
    (tmp_path / "run.retake").write_bytes(content)
    repaired = json.loads(retake("repair", "run.retake", "-o", "saved.retake", "--json").stdout)
    assert (tmp_path / "run.retake").read_bytes() == content
    return repaired, (tmp_path / "saved.retake").read_bytes()


def test_a_flipped_byte_is_placed_and_the_steps_before_it_are_saved(retake, tmp_path, whole):
    at = len(whole) * 3 // 4
    repaired, saved = repair(retake, tmp_path, whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1:])
    assert 0 < repaired["steps"] < 9 and whole.startswith(saved) and len(saved) <= at
    assert re.search(rf"damaged.*\b{len(saved)}\b|\b{len(saved)}\b.*damaged", repaired["fault"])
    done = retake("export", "run.retake", "-o", "out")
    assert str(len(saved)) in done.stderr and len(list(tmp_path.glob("out/*.txt"))) == repaired["steps"]


def test_a_torn_file_is_saved_and_still_says_what_was_running(retake, tmp_path, whole):
    _, saved = repair(retake, tmp_path, whole[:len(whole) * 3 // 4])
    assert whole.startswith(saved)
    assert re.search("unfinished.*(click|fill|type)", retake("export", "saved.retake", "-o", "out").stderr)


@pytest.mark.parametrize("content", [b"", b"steps:\n- launch: /\n", b"\n\xff\xff\xff\xff\x07"])
def test_another_kind_of_file_is_refused_by_name(retake, tmp_path, content):
    (tmp_path / "other.retake").write_bytes(content)
    for command in ["replay", "inspect", "repair"]:
        [line] = retake(command, "other.retake", status=2).stderr.splitlines()
        assert "other.retake" in line
