"""What every Python test uses. These tests drive the built program from outside, as its users do."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
RETAKE = Path(os.environ.get("RETAKE", ROOT / "build/retake"))


@pytest.fixture(scope="session")
def root():
    """The repository's root."""
    return ROOT


@pytest.fixture(scope="session")
def program():
    """The path of the program under test."""
    return RETAKE


@pytest.fixture
def retake(tmp_path):
    """Runs the program in the test's folder, checks its exit status unless that is None, and returns the process."""

    def run(*arguments, status=0, env=None, cwd=tmp_path, input=""):
        done = subprocess.run([RETAKE, *map(str, arguments)], cwd=cwd, env={**os.environ, **(env or {})},
                              input=input, capture_output=True, text=True, timeout=300)
        assert status in (done.returncode, None), f"exit {done.returncode}\n{done.stdout}{done.stderr}"
        return done

    return run
