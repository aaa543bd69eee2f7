"""The table in harness/page/js/runtime/apis.js, the manual and the `[Not held]` reports say the same."""

import json
import re
import subprocess

import pytest

RUNTIME = "harness/page/js/runtime"


@pytest.fixture(scope="module")
def apis(root):
    source = f"import('./{RUNTIME}/apis.js').then(({{APIS}}) => console.log(JSON.stringify(APIS)))"
    return json.loads(subprocess.check_output(["node", "-e", source], cwd=root))


def row(api):
    cells = [api["what"], api["how"]]
    if api["status"] == "not held":
        cells.append(f"`{api['report']}`" if "report" in api else "nothing")
    return f"| {' | '.join(cells)} |"


@pytest.mark.parametrize("status", ["held", "native", "not held"])
def test_the_manual_lists_the_table(root, apis, status):
    manual = (root / "docs/replay.md").read_text()
    table = manual[manual.index(f"\n| {status.capitalize()} |"):].split("\n\n")[0]
    assert table.strip().splitlines()[2:] == [row(api) for api in apis.values() if api["status"] == status]


def test_all_that_is_reported_has_a_row_and_each_row_is_reported(root, apis):
    scripts = "".join(path.read_text() for path in (root / RUNTIME).glob("*.js"))
    reported = {apis[key]["report"].strip("* ") for key in re.findall(r"\bAPIS\.(\w+)", scripts)}
    for path in (root / "harness").rglob("*.cc"):
        texts = re.findall(r'\.NoteNotHeld\((?:absl::StrCat\([^";]*)?\s*"([^"]+)"', path.read_text())
        reported.update(text.strip() for text in texts)
    assert reported == {api["report"].strip("* ") for api in apis.values() if "report" in api}
