"""Masks and element maps line up with pictures of the page and of an element, wherever those were scrolled to."""

import pytest

STYLE = "<!doctype html><style>body { margin: 0 } p { margin: 0; height: 40px; width: 120px }</style>"
COLUMN = """<div id=it><div style='height: 600px'></div><p id=time style='background: red'></p>
            <p id=price style='background: green'></p><div style='height: 90px'></div></div>"""
BAR = "<p id=bar style='position: fixed; top: 0; background: red'></p>"
PAGES = {
    "page": (BAR + COLUMN, "full_page"),
    "sticky bar": (BAR.replace("fixed", "sticky") + COLUMN, "full_page"),
    "right to left": (f"<body dir=rtl>{BAR}<div style='width: 900px'>{COLUMN}</div>", "full_page"),
    "skipped content": (f"<p style='height: 2000px'></p><div style='content-visibility: auto'>{COLUMN}</div>",
                        "full_page"),
    # The bar lies where the price would, if the scroller did not cut it off.
    "scroller": (f"""<div style='height: 150px; overflow: auto'>{COLUMN}</div><div style='height: 480px'></div>
                     <p id=bar style='height: 70px'></p>""", '"#it"'),
    "scaled frame": (f"""<p style='height: 500px'></p>
                         <iframe style='scale: .5' srcdoc="{STYLE}{COLUMN}"></iframe>""", '"#it"'),
}


@pytest.mark.parametrize("clock", ["virtual", "real"])
@pytest.mark.parametrize("kind", PAGES)
def test_a_mask_covers_its_element_and_a_change_is_named(project, kind, clock):
    page, subject = PAGES[kind]
    project.write("site/index.html", STYLE + page + "<div style='height: 300px'></div>")
    project.write("cart.yaml", f"""clock: {clock}
mask: ["#time", "#bar"]
steps:
  - launch: /index.html
  - scroll_to: 0,130
  - screenshot: {subject}
""")
    project.accept()
    project.edit("site/index.html", "red", "blue")
    project.check()
    project.edit("site/index.html", "green", "black")
    assert "p#price: background-color" in project.check(status=1)
