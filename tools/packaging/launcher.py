"""Holds the program retake, and is the command that runs it."""

import os
import sys
from pathlib import Path


def main() -> None:
    os.execv(Path(__file__).parent / "bin/retake", ["retake", *sys.argv[1:]])
