"""Checks each include against the table of folders, and that slow libraries stay out of other folders' sight."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# What the files of each folder may include, beside their own folder, base/ and the generated messages. A subfolder
# inherits nothing, in either direction. An entry that ends in ".h" allows that one header.
ALLOWED = {
    "base": "",
    "image": "",
    "compare/noise": "image compare/norms.h compare/pixels.h",
    "compare/regions": "image compare/norms.h compare/pixels.h",
    "compare/rows": "image compare/norms.h compare/pixels.h compare/noise/noise.h compare/regions",
    "compare": "image compare/noise/noise.h compare/regions compare/rows",
    "recorder": "",
    "harness/cdp": "",
    "harness/site": "",
    "harness/proxy": "",
    "harness/chromium": "recorder harness/cdp harness/proxy",
    "harness/page": "recorder harness/cdp harness/page/js/isolated harness/page/js/runtime harness/page/js/storage "
                    "harness/page/js/evaluate harness/page/js/settings harness/page/js/storybook",
    "harness/network": "recorder harness/page harness/proxy",
    "harness/driver": "image recorder harness/chromium harness/network harness/page",
    "harness/actions": "recorder harness/chromium harness/driver harness/network harness/page",
    "harness/session": "recorder harness/actions harness/chromium harness/driver harness/network harness/page",
    "flow": "recorder harness/actions harness/network harness/page/permissions.h harness/session harness/site",
    "flow/import": "image recorder harness/actions flow",
    "flow/watch": "harness/cdp harness/chromium flow flow/watch/js",
    "report": "recorder card card/pages",
    "replay": "compare recorder harness/actions harness/network harness/session flow",
    "replay/shake": "compare recorder harness/actions harness/network harness/page/outline.h harness/session "
                    "flow replay",
    "check/explain": "compare harness/network harness/session check/explain/js",
    "check": "image/recompress.h compare recorder harness/actions harness/chromium harness/network harness/proxy "
             "harness/session flow report replay check/explain",
    "service/sessions": "image recorder harness/actions harness/session flow replay replay/shake",
    "service/grpc": "compare harness/actions harness/session service/sessions",
    "service/http": "recorder report check",
    "service/mcp": "recorder harness/actions harness/session flow replay replay/shake check service/sessions",
    "service/visible": "harness/actions harness/cdp harness/chromium harness/session service/http service/sessions",
    "service/bench": "recorder harness/actions harness/network harness/session flow report service/http",
    "service": "service/grpc service/http service/visible",
    "cli": "compare recorder harness/actions harness/cdp harness/chromium harness/network harness/session harness/site "
           "flow flow/import flow/watch report replay replay/shake check "
           "service service/bench service/http service/mcp service/sessions",
}
EVERYWHERE = {"base", "retake/v1"}
SLOW_LIBRARIES = ("boost/beast", "boost/asio", "grpcpp/", "opencv2/")
# Pictures are OpenCV's matrices inside these top folders, and PNG bytes outside them.
PIXEL_FOLDERS = {"image", "compare"}
INCLUDE = re.compile(r'^#include ([<"])(.+)[>"]', re.MULTILINE)


def faults(root: Path) -> Iterator[str]:
    tops = sorted({Path(folder).parts[0] for folder in ALLOWED})
    includes = {path.relative_to(root): INCLUDE.findall(path.read_text())
                for top in tops for path in sorted((root / top).rglob("*")) if path.suffix in (".cc", ".h")}
    for source, names in includes.items():
        folder = source.parent.as_posix()
        if folder not in ALLOWED:
            yield f"{source} lies in a folder that tools/check_includes.py does not list"
            continue
        allowed = {folder, *EVERYWHERE, *ALLOWED[folder].split()}
        for header in (Path(name) for quote, name in names if quote == '"'):
            if not allowed & {header.as_posix(), header.parent.as_posix()}:
                yield f"{source} includes {header}, which {folder}/ may not use"
            slow = [name for _, name in includes.get(header, []) if name.startswith(SLOW_LIBRARIES)]
            if slow and header.parent != source.parent and not {header.parts[0], source.parts[0]} <= PIXEL_FOLDERS:
                yield f"{source} includes {header}, which brings {slow[0]} out of its module"


if __name__ == "__main__":
    found = list(faults(Path(sys.argv[1]) if sys.argv[1:] else ROOT))
    sys.exit("\n".join(found) or 0)
