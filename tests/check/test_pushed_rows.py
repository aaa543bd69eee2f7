"""A check names the row that came, and not what it pushed aside, however the page makes room for it."""

import pytest

NAMES = ["Ann", "Bob Li", "Cyd", "Dee Oz", "Eli", "Flo Wu", "Gus", "Hal", "Ida Ng", "Jo"]
NEW = "Bartholomew Winterbottom"


def page(names, style):
    rows = (f"<tr><td>{name}<td>{name[::-1].title()[:6]} Street<td><b>{ord(name[0]) * 37}</b><td>${ord(name[1])}.50"
            for name in names)
    return f"""<!doctype html><style>
      body {{ font: 14px/20px 'DejaVu Sans'; color: #212529 }}
      table {{ width: 100%; border-collapse: collapse; table-layout: fixed }}
      td {{ padding: 6px; border-bottom: 1px solid #8884 }}
      {style}
    </style><div><table>{"".join(rows)}</table></div><footer>That is all.</footer>"""


def kinds_and_causes(project, before, after):
    project.write("cart.yaml", "viewport: 900x380\nsteps:\n  - launch: /index.html\n")
    project.write("site/index.html", before)
    project.accept()
    project.write("site/index.html", after)
    project.check(status=1)
    regions = project.results()["runs"][0]["steps"][0]["comparison"]["regions"]
    return ([region["kind"].removeprefix("REGION_KIND_") for region in regions],
            {line for region in regions for line in region["explanations"]})


@pytest.mark.parametrize("style, kinds", [
    ("table { table-layout: auto }", ["MOVED", "MOVED", "MOVED", "ADDED"]),
    ("html { height: 100%; background: linear-gradient(#fde68a, #67e8f9) }", ["ADDED"]),
    ("div { height: 214px; overflow: hidden }", ["ADDED"]),
    ("footer { position: fixed; inset: 308px 0 0; background: #333; color: #fff }", ["ADDED"]),
    # Cut at a border, the pictures alone cannot tell that the last row is still there.
    ("div { height: 231px; overflow: hidden }", ["ADDED", "REMOVED"]),
])
def test_only_the_row_is_named(project, style, kinds):
    found, [cause] = kinds_and_causes(project, page(NAMES, style), page([*NAMES[:2], NEW, *NAMES[2:]], style))
    assert found == kinds
    assert f'added "{NEW}' in cause


def test_a_last_row_takes_in_the_corners_of_its_card(project):
    style = """body { background: #14161c; color: #e6e8ee; margin: 20px; font: 16px/1.4 serif }
      td { padding: 4px; border-color: #3a4050 }
      div { background: #20242e; border-radius: 8px; box-shadow: 0 2px 8px #0003 }
      tr:nth-child(odd) { background: #8881 }"""
    assert kinds_and_causes(project, page(NAMES[:5], style), page([*NAMES[:5], NEW], style))[0] == ["ADDED"]
