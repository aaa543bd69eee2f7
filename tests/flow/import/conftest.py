import functools
import json

import pytest
from runs import import_run


@pytest.fixture
def imported(retake, tmp_path):
    """Imports some content, which must succeed."""
    return functools.partial(import_run, retake, tmp_path)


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
