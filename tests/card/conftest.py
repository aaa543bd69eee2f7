"""The card is tested with Retake itself: a flow drives the page, and the test reads the steps that came of it."""

import contextlib
import itertools
import json
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def fixtures():
    return Path(__file__).parent.parent / "compatibility/v1"


@pytest.fixture
def record(retake, tmp_path):
    """Records steps on the test's folder into NAME.retake, and returns them. Any step that fails, fails the test."""

    def run(name, steps, status=0, **keys):
        (tmp_path / f"{name}.yaml").write_text(json.dumps({"serve": ".", **keys, "steps": steps}))
        retake("record", f"{name}.yaml", "-o", f"{name}.retake", status=status)
        retake("export", f"{name}.retake", "-o", f"{name}.export")
        records = json.loads((tmp_path / f"{name}.export/transcript.json").read_text())["records"]
        return [record["step"] for record in records if "step" in record]

    return run


@pytest.fixture
def browse(record):
    """Takes steps on one of Retake's pages, which must log nothing: no error, and no breach of its policy."""
    numbers = itertools.count()

    def run(url, *steps, viewport="1280x860"):
        taken = record(f"browse{next(numbers)}", [{"launch": url}, *steps], viewport=viewport)
        assert [entry for step in taken for entry in step.get("logs", [])] == []
        return taken[:-1]

    return run


@pytest.fixture
def start(program, tmp_path):
    """Starts a command that serves, and returns the JSON that it prints. It must stop cleanly after the test."""
    with contextlib.ExitStack() as stack:
        def stop(process):
            process.terminate()
            assert process.wait(30) == 0

        def run(*arguments):
            process = subprocess.Popen([program, *map(str, arguments), "--json"], cwd=tmp_path, stdout=subprocess.PIPE)
            stack.enter_context(process)
            stack.callback(stop, process)
            return json.loads(process.stdout.readline())

        yield run
