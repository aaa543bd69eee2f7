"""Files as people save them, and files that cannot be imported."""

import io
import json
import zipfile

import pytest
from runs import START, b64, lines, png

CALLS = [{"action": "launch", "url": START}, {"action": "type", "text": "naïve 🍵"}, {"action": "fly"}]


def zipped(name, chunks):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, archive.open(name, "w") as entry:
        entry.writelines(chunks)
    return data.getvalue()


@pytest.mark.parametrize("text, place", [
    (json.dumps(CALLS, ensure_ascii=False), "[2]"),
    ("\ufeff\r\n" + json.dumps({"calls": CALLS}, indent="\t").replace("\n", "\r\n"), "calls[2]"),
    (lines(CALLS).replace("\n", "\r\n\r\n"), "line 5"),
    ("".join(json.dumps(call, indent=2) for call in CALLS), "line 7"),
    ("```json\n" + lines(CALLS) + "```\n", "line 4"),
    (lines(CALLS)[:-6], "line 3"),
])
def test_the_layout_of_json_does_not_matter(imported, text, place):
    run = imported(text)
    assert run.steps == [{"launch": START}, {"type": "naïve 🍵"}]
    assert list(run.problems) == [place]


REFUSALS = {
    "it is empty": b" \n",
    "found no browser step": "Notes on the <browser_action> tool",
    'cannot begin with "// saved"': "// saved\n[]",
    "the agent called only read_file": [{"role": "assistant",
                                         "content": [{"type": "tool_use", "name": "read_file", "input": {}}]}],
    '[0]: a call: unknown action "fly"': [{"action": "fly"}],
    "line 3: malformed JSON": '[\n{"action": "close"},\n{"action" "close"}\n]',
    "line 2: the JSON is cut short": '[\n{"action": "clo',
    "save it as UTF-8": json.dumps(CALLS).encode("utf-16"),
    "nested more than 500 deep": "[" * 100_000,
    "more than 10000 steps": [CALLS[0]] * 10_001,
    "no *.trace": zipped("notes.txt", [b"hello"]),
    "damaged or cut short": zipped("trace.trace", [b"{}"])[:-30],
}


@pytest.mark.parametrize("message", REFUSALS)
def test_says_why_not(refused, message):
    assert message in refused(REFUSALS[message])


def test_size_is_limited_packed_or_not(refused, retake, tmp_path):
    assert "unpacks to more than 512 MiB" in refused(zipped("trace.trace", [bytes(1 << 20)] * 513))
    with open(tmp_path / "large", "wb") as large:
        large.truncate(513 << 20)
    assert "512 MiB" in retake("import", "large", "-o", "run.yaml", status=2).stderr


def test_a_problem_is_printed_with_its_place(retake, tmp_path):
    (tmp_path / "calls.jsonl").write_text(lines(CALLS))
    assert 'calls.jsonl: line 3: left out a call: unknown action "fly"' in retake("import", "calls.jsonl", "-o",
                                                                                  "run.yaml").stderr
    assert "would replace" in retake("import", "calls.jsonl", "-o", "./calls.jsonl", status=2).stderr


def test_a_second_import_replaces_only_the_pictures_of_the_first(imported, tmp_path):
    shown = {"role": "user", "content": json.dumps({"screenshot": "data:image/png;base64," + b64(png(200, 200))})}
    assert list(imported([*CALLS[:1], shown]).seen) == ["001.png"]
    (tmp_path / "run.seen/notes.txt").write_text("mine")
    assert list(imported(CALLS).seen) == ["notes.txt"]
