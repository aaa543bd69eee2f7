"""A row that came or went is one region, in tables as pages style them."""

import json
import shutil

import pytest

WORDS = ["Widget", "Quartz", "Oslo", "pending", "Gasket", "North", "Refund", "Lima", "shipped", "Maple", "bread"]


def table(numbers, line_height, striped):
    rows = (f"<tr><td>#{n * 1373 % 9000}<td>{WORDS[n * 3 % 11]} {WORDS[n * 7 % 11]}<td><b>{WORDS[n % 11]}</b>"
            f"<td>${n * 37.3:.2f}" for n in numbers)
    return f"""<!doctype html><style>
      body {{ font: 14px/{line_height}px 'DejaVu Sans'; color: #212529 }}
      table {{ width: 100%; border-collapse: collapse; table-layout: fixed }}
      td {{ padding: 4px; border-bottom: 1px solid #dee2e6 }}
      tr:nth-child(odd) {{ background: {"#8881" if striped else "none"} }}
      b {{ padding: 0 6px; border-radius: 9px; background: #198754; color: #fff }}
    </style><table>{"".join(rows)}</table><p>That is all."""


@pytest.mark.parametrize("line_height, striped, count, place", [
    (20, True, 8, 2),
    (22.4, True, 8, 1),
    (22.5, True, 8, 7),
    (20.8, False, 8, 4),
    (20.8, False, 30, 5),
    (18, True, 30, 0),
    (22.5, True, 30, 6),
])
def test_the_row_is_reported_once(project, line_height, striped, count, place):
    project.write("cart.yaml", "viewport: 900x500\nsteps:\n  - launch: /index.html\n    name: table\n")
    numbers = list(range(1, count + 1))
    for name, rows in [("few.png", numbers), ("more.png", [*numbers[:place], 44, *numbers[place:]])]:
        project.write("site/index.html", table(rows, line_height, striped))
        project.accept()
        shutil.copy(project.folder / "cart/table.png", project.folder / name)

    for *pair, kind, box in [("few.png", "more.png", "ADDED", "box"),
                             ("more.png", "few.png", "REMOVED", "expected_box")]:
        [region] = json.loads(project.retake("diff", "--json", *pair, status=1).stdout)["regions"]
        assert region["kind"].endswith(kind)
        assert region[box]["height"] == pytest.approx(line_height + 9, abs=1)
        assert region[box]["y"] == pytest.approx(8 + place * (line_height + 9), abs=2)


def test_a_row_that_left_a_dotted_border_is_not_lost_among_the_dots(project):
    project.write("cart.yaml", "viewport: 600x400\nsteps: [launch: /]")
    page = ("<!doctype html><body style='font: 11px/15px sans-serif'>"
            "<ul style='list-style: none; border-left: 1px dotted; margin: 0'>{}</ul>"
            "<p style='position: absolute; left: 400px; top: 0; width: 90px'>" + "Ferns like the shade. " * 12)
    project.write("site/index.html", page.format("".join(f"<li>{word}" for word in WORDS[:9])))
    project.accept()
    project.edit("site/index.html", f"<li>{WORDS[8]}", "")
    project.check(status=1)
    boxes = [region["expected_box"] for region in project.results()["runs"][0]["steps"][0]["comparison"]["regions"]]
    assert any(box["width"] > 20 and box["y"] < 135 < box["y"] + box["height"] for box in boxes)
