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


RING = """<!doctype html>
<svg width=24 height=24><circle cx=12 cy=12 r=8 fill=none stroke=#333333 stroke-width=1 /></svg>
<div style="width: 12px; height: 12px; border: 1px solid #cccccc; border-radius: 50%"></div>"""


@pytest.mark.parametrize("old, new, explanation", [
    ("#333333", "#373737", "circle: stroke #333333 → #373737"),
    ("stroke-width=1", "stroke-width=1.1", "circle: stroke-width 1px → 1.1px"),
    ("#cccccc", "#c8c8c8", "div: border 1px solid #cccccc → 1px solid #c8c8c8"),
], ids=["stroke", "width", "border"])
def test_an_edit_as_slight_as_noise_is_found_by_its_element(project, old, new, explanation):
    project.write("cart.yaml", "exact: false\nsteps:\n  - launch: /index.html\n    name: ring\n")
    project.write("site/index.html", RING)
    project.accept()
    project.edit("site/index.html", old, new)
    assert explanation in project.check(status=1)

    (project.folder / "cart/ring.elements").unlink()
    project.check()


def test_an_edit_that_draws_nothing_passes_beside_noise(project):
    flow = "steps:\n  - launch: /index.html\n    name: ring\n"
    project.write("cart.yaml", flow)
    project.write("site/index.html", RING.replace("r=8", "r=8.05"))
    project.accept()
    wavering = (project.folder / "cart/ring.png").read_bytes()
    project.write("site/index.html", RING)
    project.accept()
    (project.folder / "cart/ring.png").write_bytes(wavering)

    project.append("site/index.html", "<style>body { color: red; position: relative }</style>")
    project.check(status=1)
    project.write("cart.yaml", "exact: false\n" + flow)
    project.check()
