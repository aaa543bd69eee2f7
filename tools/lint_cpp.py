"""Runs clang-tidy on the project's C++, and remembers by content what has passed.

Usage: lint_cpp.py BUILD_FOLDER [FOLDER...]

Library headers cost far more to check than our code does, so the files of a folder are checked together as one
translation unit. Their file-local names must therefore differ.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "retake/lint"
TIDY = "clang-tidy-19"
LOCKS = ROOT / "tools/annotated_locks.h"


def preprocessor_flags(command: str) -> list[str]:
    """The -I, -isystem, -D and -std flags of a compile command."""
    words = shlex.split(command)
    flags = [word for word in words if word.startswith(("-I", "-D", "-std"))]
    return flags + [f"-isystem{path}" for flag, path in zip(words, words[1:]) if flag == "-isystem"]


def sources_of(compiled: Path, build: Path) -> list[Path]:
    """Our files in what the compiler is given: that file, those of a batch, or none if it is generated."""
    if compiled.parent.name == "Unity":
        return [Path(name).resolve() for name in re.findall(r'#include "(.+)"', compiled.read_text())]
    return [] if compiled.is_relative_to(build) else [compiled]


def fingerprint(unit: Path, flags: list[str], build: Path) -> str:
    """Changes with the checks, the tool, the flags, and every file of ours that the unit includes."""
    rule = subprocess.run(["g++", "-M", *flags, unit], capture_output=True, text=True, check=True).stdout
    included = [Path(word) for word in shlex.split(rule.replace("\\\n", " "))[2:]]
    # Embedded scripts are only string constants to the linter.
    ours = [path for path in included if path.is_relative_to(ROOT) or path.name.endswith(".pb.h")]
    ours = [path for path in ours if not path.is_relative_to(build) or path.name.endswith(".pb.h")]
    digest = hashlib.sha256(subprocess.run([TIDY, "--version"], capture_output=True, check=True).stdout)
    digest.update(" ".join(flags).replace(str(build), "").replace(str(ROOT), "").encode())
    for path in [ROOT / ".clang-tidy", *ours]:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def check(folder: Path, commands: dict[Path, str], build: Path) -> bool:
    unit = build / "lint" / f"{folder.as_posix().replace('/', '_')}.cc"
    unit.parent.mkdir(exist_ok=True)
    unit.write_text("".join(f'#include "{source}"\n' for source in [LOCKS, *sorted(commands)]))
    flags = sorted({flag for command in commands.values() for flag in preprocessor_flags(command)})
    # Clang reports what libstdc++ 12 itself calls.
    flags.append("-Wno-deprecated-declarations")
    stamp = CACHE / fingerprint(unit, flags, build)
    if stamp.exists():
        return True
    done = subprocess.run([TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", unit, "--", *flags],
                          capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    wanted = [Path(name) for name in sys.argv[2:]]
    folders: dict[Path, dict[Path, str]] = defaultdict(dict)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        for source in sources_of(Path(entry["file"]).resolve(), build):
            if not wanted or source.parent.relative_to(ROOT) in wanted:
                folders[source.parent.relative_to(ROOT)][source] = entry["command"]
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(lambda folder: check(folder, folders[folder], build), folders))
    print(f"clang-tidy: {sum(passed)} of {len(passed)} folders are clean")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
