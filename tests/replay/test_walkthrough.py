"""docs/debugging.md, as it is written."""

import os
import re
import shutil
import subprocess


def test_the_commands_work_and_print_what_the_page_shows(root, program, tmp_path):
    folder = shutil.copytree(root / "docs/example", tmp_path / "example")
    environment = {**os.environ, "PATH": f"{program.parent}:{os.environ['PATH']}"}
    blocks = re.findall(r"^```(sh|text)\n(.*?)^```", (root / "docs/debugging.md").read_text(), re.S | re.M)
    assert len(blocks) == 8
    for language, block in blocks:
        if language == "text":
            assert done.stdout == block  # noqa: F821
            continue
        for command in block.splitlines():
            done = subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True, text=True)
            assert done.returncode == (1 if "exits with 1" in command else 0), command + done.stdout + done.stderr
    assert len(list(folder.glob("coupon/*.png"))) == 4

    shutil.copy(root / "docs/example/shop/index.html", folder / "shop")
    assert subprocess.run([program, "check", "coupon.yaml"], cwd=folder, capture_output=True).returncode == 1
