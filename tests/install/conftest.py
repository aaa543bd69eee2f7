import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

NOBODY = 65534


@pytest.fixture(scope="session")
def packages(root, program, tmp_path_factory):
    """Finds a file that `./dev package` makes, by a glob."""
    folder = tmp_path_factory.mktemp("packages")
    subprocess.run([sys.executable, "-B", root / "tools/packaging/package.py", "--quick", program.parent, folder],
                   check=True)

    def find(glob):
        [path] = folder.glob(glob)
        return path

    return find


class Stranger:
    """A user who is not root, with an empty home outside the checkout."""

    def __init__(self, home):
        self.home = home

    def run(self, *command, status=0, **variables):
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
        variables = {"PATH": "/usr/bin:/bin", "HOME": str(self.home), **variables}
        done = subprocess.run(command, cwd=self.home, env=variables, input="", capture_output=True, text=True,
                              timeout=300, **user)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr * bool(status)

    def receive(self, file):
        """Gives the user a file, and returns its path."""
        (self.home / file.name).write_bytes(file.read_bytes())
        return self.home / file.name


@pytest.fixture
def stranger():
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        yield Stranger(Path(name))
