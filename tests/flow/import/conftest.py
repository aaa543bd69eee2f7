import functools
import json

import pytest
from runs import import_run


@pytest.fixture
def imported(retake, tmp_path):
    """Imports some content, which must succeed."""
    return functools.partial(import_run, retake, tmp_path)


@pytest.fixture
def logged(retake, tmp_path):
    """Records the imported flow, which must not fail, and returns what the page logged."""

    def run(**variables):
        steps = json.loads(retake("record", "run.yaml", "-o", "run.retake", "--json", env=variables).stdout)["steps"]
        return [entry["text"] for result in steps for entry in result["step"].get("logs", [])
                if entry["source"] == "LOG_SOURCE_CONSOLE"]

    return run


@pytest.fixture
def page(tmp_path):
    """Makes this HTML the site of the imported flow, at /."""

    def write(html):
        (tmp_path / "retake.yaml").write_text("serve: .\n")
        (tmp_path / "index.html").write_text(html)

    return write


@pytest.fixture
def refused(retake, tmp_path):
    """Imports some content, which must fail and write nothing. Returns the message."""

    def run(content, *arguments):
        if not isinstance(content, (str, bytes)):
            content = json.dumps(content)
        (tmp_path / "bad").write_bytes(content.encode() if isinstance(content, str) else content)
        message = retake("import", "bad", "-o", "bad.yaml", *arguments, status=2).stderr
        assert not (tmp_path / "bad.yaml").exists()
        return message

    return run
