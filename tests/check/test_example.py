"""The example shop: its goldens pass, and each kind of edit to it is explained by its element and property."""

import shutil

import pytest

EDITS = {
    "page tint": ("shop.css", "--page: #f7f5ef", "--page: #eeece6", "background-color #f7f5ef → #eeece6"),
    "stripes lost": ("shop.css", "tr:nth-child(odd) { background: var(--stripe); }", "tr {}",
                     "tr: background-color #f4f6f1 →"),
    "button hue": ("shop.css", "#care {", "#buy { background-color: #1f6f5f } #care {",
                   "button#buy: background-color #1f6f4a → #1f6f5f"),
    "one digit": ("shop.js", "sum + line.cost, 0)", "sum + line.cost, 0.08)", '.total: text "$61.40" → "$61.48"'),
    "point to comma": ("index.html", "dim corner.", "dim corner,", ".lead: text"),
    "border lost": ("shop.css", " border-bottom: 1px solid var(--rule); }\n.brand", " }\n.brand", "header: border"),
    "shadow lost": ("shop.css", "box-shadow: 0 10px 30px #1d2b2224;", "", ".cart: box-shadow"),
    "radius": ("shop.css", "padding: 12px; border-radius: 10px", "padding: 12px; border-radius: 4px",
               "button#buy: border-radius 10px → 4px"),
    "text paler": ("shop.css", ".note { color: var(--soft)", ".note { color: #7d8880",
                   "#delivery: color #66726a → #7d8880"),
    "underline lost": ("shop.css", "text-decoration: underline", "text-decoration: none", ".help: text-decoration"),
    "weight": ("shop.css", "line-height: 36px; font-weight: 600", "line-height: 36px; font-weight: 400",
               "h1: font-weight 600 → 400"),
    "row inserted": ("shop.js", "  lines.push(", '  lines.push({ label: "Gift wrap", cost: 0 });\n  lines.push(',
                     "tr: added"),
}


def test_the_goldens_pass(retake, root):
    assert "7 passed" in retake("check", root / "golden").stdout


@pytest.mark.parametrize("name, old, new, explanation", EDITS.values(), ids=EDITS)
def test_an_edit_is_explained_by_its_cause_alone(retake, root, tmp_path, name, old, new, explanation):
    shutil.copytree(root / "golden", tmp_path, dirs_exist_ok=True)
    file = tmp_path / "site" / name
    assert file.read_text().count(old) == 1
    file.write_text(file.read_text().replace(old, new))
    printed = retake("check", "cart.yaml", status=1).stdout
    _, cause, *others = printed.split("  step 1 (shop)")[1].split("\n  step 2")[0].splitlines()
    assert (explanation in cause, others) == (True, []), printed
