"""Checks that includes point one way, and that slow libraries stay out of the headers that other modules include."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A layer may include itself and those before it. Only reports and the service embed card/, which includes nothing.
LAYERS = ["base", "retake", "recorder", "harness", "card", "replay", "service", "cli"]
SLOW_LIBRARIES = ("boost/beast", "boost/asio", "grpcpp/", "opencv2/")
INCLUDE = re.compile(r'^#include ([<"])(.+)[>"]', re.MULTILINE)


def faults(root: Path) -> Iterator[str]:
    includes = {path.relative_to(root): INCLUDE.findall(path.read_text())
                for layer in LAYERS for path in sorted((root / layer).rglob("*")) if path.suffix in (".cc", ".h")}
    for source, names in includes.items():
        for header in (Path(name) for quote, name in names if quote == '"'):
            if header.parts[0] not in LAYERS[:LAYERS.index(source.parts[0]) + 1]:
                yield f"{source} includes {header}, which is not in its layer or below it"
            slow = [name for _, name in includes.get(header, []) if name.startswith(SLOW_LIBRARIES)]
            if slow and header.parent != source.parent:
                yield f"{source} includes {header}, which brings {slow[0]} out of its module"


if __name__ == "__main__":
    found = list(faults(Path(sys.argv[1]) if sys.argv[1:] else ROOT))
    sys.exit("\n".join(found) or 0)
