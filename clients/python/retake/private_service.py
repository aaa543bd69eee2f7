"""A `retake serve` that belongs to one client."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from retake.errors import RetakeError


def _find_program() -> str:
    """RETAKE, or else the wheel's own program, or else the one on the PATH."""
    own = find_spec("retake_program")
    return os.environ.get("RETAKE") or (str(Path(own.origin).parent / "bin/retake") if own and own.origin else "retake")


@contextmanager
def private_service(arguments: Sequence[str]) -> Iterator[str]:
    """Gives the address of a new service, which stops with the block, or with this process if that dies."""
    program = _find_program()
    environment = {name: value for name, value in os.environ.items() if name != "RETAKE_TOKEN"}
    with tempfile.TemporaryDirectory(prefix="retake-") as folder, tempfile.TemporaryFile("w+") as errors:
        command = [program, "serve", "--listen", f"unix:{folder}/grpc", "--json", "--until-stdin-closes", *arguments]
        try:
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors,
                                       env=environment, start_new_session=True)
        except OSError as error:
            raise RetakeError(f"cannot start {program}: {error.strerror}. Put retake on PATH, set RETAKE to its path, "
                              "or set RETAKE_ADDRESS to a running service") from None
        with process:
            assert process.stdout
            announcement = process.stdout.readline()
            if not announcement:
                errors.seek(0)
                raise RetakeError(errors.read().strip())
            try:
                yield json.loads(announcement)["grpc"]
            finally:
                process.terminate()  # A child that was forked meanwhile may hold its input open.
