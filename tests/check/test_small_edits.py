"""The least that can change in small text is found in each font and size, where every pixel of it is edge."""

import itertools
import json
import shutil

import pytest

FONTS = ["Inter", "DejaVu Sans", "DejaVu Serif", "DejaVu Sans Mono"]
SIZES = [11, 12, 13, 14, 15, 16, 18, 20]
CELL = 64


def specimens(text, color="#212529"):
    """A row for each font, and a column for each size."""
    cells = (f"<div style=\"font: {size}px '{font}'\">{text}</div>" for font, size in itertools.product(FONTS, SIZES))
    return f"""<!doctype html><style>
      @font-face {{ font-family: Inter; src: url(Inter-Regular.otf) }}
      body {{ margin: 8px; display: grid; grid: auto-flow {CELL}px / repeat({len(SIZES)}, {CELL}px); color: {color} }}
    </style>{"".join(cells)}"""


@pytest.mark.parametrize("before, after", [
    (specimens("7.15"), specimens("7,15")),
    (specimens("4:30"), specimens("4;30")),
    (specimens("180"), specimens("160")),
    (specimens("fail"), specimens("fall")),
    (specimens("3"), specimens("3", color="#3d4145")),
    (specimens("3"), specimens("3", color="#491129")),
    (specimens("$7.4"), specimens("<b>$7.4</b>")),
], ids=["comma", "semicolon", "digit", "letter", "paler", "hue", "bold"])
def test_the_edit_is_found_in_every_font_and_size(project, root, before, after):
    shutil.copy(root / "golden/site/fonts/Inter-Regular.otf", project.folder / "site")
    project.write("cart.yaml", "viewport: 528x272\nsteps:\n  - launch: /index.html\n    name: text\n")
    project.write("site/index.html", before)
    project.accept()
    shutil.copy(project.folder / "cart/text.png", project.folder / "before.png")
    project.write("site/index.html", after)
    project.accept()

    regions = json.loads(project.retake("diff", "--json", "before.png", "cart/text.png", status=1).stdout)["regions"]
    found = {(FONTS[region["box"]["y"] // CELL], SIZES[region["box"]["x"] // CELL]) for region in regions}
    assert found == set(itertools.product(FONTS, SIZES))
