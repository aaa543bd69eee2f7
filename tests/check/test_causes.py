"""Each edit is explained by its cause, and by nothing that followed from it."""

import pytest

BELOW = "<p>Some text</p><footer style='background: #eee'>Footer</footer>"
PARAGRAPHS = "".join(f"<p>Paragraph {number}" for number in range(40))
CARD = "<div class=card style='border: 1px solid'><h3>Fern</h3></div>"


def rows(*names):
    return "".join(f"<tr><td>{name}<td>{len(name)}" for name in names)


def items(*names):
    return "".join(f"<li>{name}" for name in names)


# The page, what stands for its "@" before and after, and every line of the explanation.
EDITS = {
    "a row moved up": ("<table>@</table>", rows("Ash", "Fern", "Maple", "Oak"), rows("Oak", "Ash", "Fern", "Maple"),
                       'tr: reordered "Oak 3"'),
    "a row moved out of view": ("<ul>@</ul>", items("Ash", *range(100, 130)), items(*range(100, 130), "Ash"),
                                'li: reordered "Ash"'),
    "a list reversed": ("<ul>@</ul>", items("Ash", "Fern", "Oak"), items("Oak", "Fern", "Ash"),
                        'li: reordered "Fern"', 'li: reordered "Ash"'),
    "counters that went up": ("<p>@", "<b id=a>1</b> <i>1</i> <i>2</i>", "<b id=a>1</b> <i>2</i> <i>3</i>",
                              'i: text "1" → "2" (in "1 2 3")', 'i: text "2" → "3" (in "1 2 3")'),
    "a new last row": ("<style>li:not(:last-child) { border-bottom: 1px solid }</style><ul>@</ul>",
                       items("Ash", "Fern"), items("Ash", "Fern", "Oak"), 'li: added "Oak"'),
    "a wrapper that pads": ("@" + BELOW, CARD, f"<div class=frame style='padding: 9px'>{CARD}</div>",
                            '.frame: added around "Fern"'),
    "a wrapper that went": ("@" + BELOW, f"<main style='padding: 9px'>{CARD}</main>", CARD,
                            'main: removed from around "Fern"'),
    "an edit in a new wrapper": ("<div>@</div>", f"<b style='color: red'>Go</b>{BELOW}",
                                 f"<section><b style='color: blue'>Go</b>{BELOW}</section>",
                                 "b: color #ff0000 → #0000ff"),
    "a submenu that opened": ("<ul><li class='item @'>Plants<ul><li class=item>Fern</ul></ul>"
                              "<style>.open { color: red }</style>", "", "open", ".item: color #000000 → #ff0000"),
    "one cell of many": ("<table><tr><td>Ash<td>Paid<tr><td>Oak<td style='color: @'>Paid</table>", "green", "red",
                         'td: color #008000 → #ff0000 (in "Oak Paid")'),
    "a generated id": ("<h2 id=_r_8_ style='color: @'>Orders</h2>", "red", "blue",
                       'heading "Orders": color #ff0000 → #0000ff'),
    "a test id": ("<b id=mui-7 data-testid=total style='color: @'>12</b>", "red", "blue",
                  "b[data-testid=total]: color #ff0000 → #0000ff"),
    "utility classes": ("<b class='md:px-4 w-1/2 price' style='color: @'>12</b>", "red", "blue",
                        ".price: color #ff0000 → #0000ff"),
    "several sides": ("<button style='padding: @'>Go</button>", "4px 8px", "12px", "button: padding 4px 8px → 12px"),
    "the root's font": ("<style>html { font-size: @ } button { height: calc(2rem + 2px); border-radius: .5rem 0 }"
                        "</style><button>Go</button>" + BELOW, "16px", "20px", "html: font-size 16px → 20px"),
    "a line height as a factor": ("<style>body { line-height: @ }</style><h1>Fern</h1>" + BELOW, "1", "2",
                                  "body: line-height 16px → 32px"),
    "a box with an underline": ("<style>a { display: inline-block; position: relative } a::after { content: ''; "
                                "position: absolute; inset: auto 0 0; border-top: 2px solid }</style><a>@</a>",
                                "Home", "Homeward", 'a: text "Home" → "Homeward"'),
    "a pseudo-element's size": ("<style>b::before { content: ''; display: inline-block; width: @; height: 9px; "
                                "background: red }</style><b>On</b>", "9px", "20px", "b::before: width 9px → 20px"),
    "a centred badge": ("<b style='position: fixed; left: 50%; transform: translateX(-50%)'>@</b>", "9", "999",
                        'b: text "9" → "999"'),
    "the rest of a line": ("<p>Ask <a style='font-weight: @'>the gardener</a>" + "&nbsp;" * 24 + "today", "400", "700",
                           "a: font-weight 400 → 700"),
    "a slot": ("<x-card><i>Hi</i></x-card><script>document.querySelector('x-card').attachShadow({mode: 'open'})"
               ".innerHTML = '<p style=color:@><slot></slot></p>'</script>", "red", "blue",
               "p: color #ff0000 → #0000ff"),
    "a mixed colour": ("<b style='color: color-mix(in srgb, @, white 20%)'>Hi</b>", "red", "blue",
                       "b: color #ff3333 → #3333ff"),
    "a ratio": ("<div style='width: 80px; aspect-ratio: @; background: teal'></div>" + BELOW, "2", "1",
                "div: aspect-ratio 2 / 1 → 1 / 1"),
    "a grid's span": ("<div style='display: grid; grid: auto / 1fr 1fr'><b style='grid-column: @'>A</b><i>B</i></div>",
                      "auto", "span 2", "b: grid-column auto → span 2"),
    "a field that was filled": ("<input placeholder=Name @>", "", "value=Ada", 'input: value "" → "Ada"'),
    "a control's rows": ("<textarea rows=@></textarea>" + BELOW, "2", "4", 'textarea: rows "2" → "4"'),
    "bullets": ("<style>::marker { color: @ }</style><ul><li>Ash<li>Oak</ul>", "black", "red",
                "li::marker: color #000000 → #ff0000 (2 elements)"),
    "a backdrop": ("<style>::backdrop { background: @ }</style><dialog>Hi</dialog>"
                   "<script>document.querySelector('dialog').showModal()</script>", "#0003", "#000a",
                   "dialog::backdrop: background-color #00000033 → #000000aa"),
    "a cause above the view": (f"<h1 style='padding: @'>Top</h1>{PARAGRAPHS}<script>scrollTo(0, 900)</script>",
                               "0", "9px", "h1: padding 0px → 9px"),
    "a size with no known cause": ("<p id=verse style='line-height: 20px'>One@two</p>" + BELOW, " ", "<br>",
                                   "p#verse: size 304x20 → 304x40"),
    "a paint with no known cause": ("<div id=bar style='height: 20px; border: 4px solid transparent; background: "
                                    "linear-gradient(red 0 0) no-repeat @'></div>", "padding-box border-box",
                                    "border-box border-box", "div#bar: changed 304x28 at 8,8"),
    "a class that passed to the next row": (
        "<style>.on { color: red }</style><ul>@</ul>", "<li class=on>Ash<li>Fern<li>Oak", "<li class=on>Fern<li>Oak",
        '.on: removed "Ash"', "li: color #000000 → #ff0000"),
    "stripes over rows of two classes": (
        "<style>li:nth-child(odd) { background: #ddd }</style><ul>@</ul>", "<li class=paid>Ash<li class=due>Fern",
        "<li>Oak<li class=paid>Ash<li class=due>Fern", 'li: added "Oak"'),
    "one of three nested twins": (
        "<ul><li><p>12 days</p><li><p>@ days</p><ul><li><p>12 days</p></ul></ul>", "12", "18",
        'p: text "12 days" → "18 days" (in "18 days 12 days")'),
    "a fixed child of a parent below the view": (
        "<main style='height: 900px'></main><div>@</div>", "<a style='position: fixed; top: 9px'>Help</a>", "",
        'a: removed "Help"'),
    "the only child of a link": (
        "<p style='display: flex; align-items: center'><b style='flex: 1'>Ada</b><a><i style='display: @'>*</i></a>",
        "block", "none", "i: display block → none"),
    "one of many that was hidden": ("<p><b>Ash</b><b>Elm</b><b style='display: @'>Oak</b>", "inline", "none",
                                    'b: display inline → none (in "Oak")'),
    "a parent and its child alike": ("<div id=a style='padding: @'><p id=b style='padding: @'>Fern</div>", "2px", "9px",
                                     "div#a: padding 2px → 9px", "p#b: padding 2px → 9px"),
    "a length beside the root's font": ("<style>@</style><p>Fern</p>", "p { padding: 4px }",
                                        "html { font-size: 18px } p { padding: 12px }",
                                        "html: font-size 16px → 18px", "p: padding 4px → 12px"),
    "a framed wrapper beside an edit": ("<div>@</div>", f"{CARD}<b>12</b>",
                                        f"<main style='padding: 9px'>{CARD}</main><b>47</b>",
                                        'main: added around "Fern"', 'b: text "12" → "47"'),
    "the end of a long value": (
        "<p style='background: linear-gradient(90deg" + ", red, blue" * 5 + ", @)'>Fern", "red", "lime",
        "p: background-image …#ff0000, #0000ff, #ff0000) → …#ff0000, #0000ff, #00ff00)"),
    "a sentence with a link": ("<p>Ask <a href=/>the gardener</a> @</p>", "today", "later",
                               'p: text "Ask the gardener today" → "Ask the gardener later"'),
    "an invisible neighbour": ("<p><b>@</b><i style='position: absolute; left: 8px; opacity: 0'>@</i>", "12", "47",
                               'b: text "12" → "47"'),
    "lines and quotes in a field": ("<textarea>Dear\n@</textarea>", "Ada", '"Ada"',
                                    r'textarea: value "Dear\nAda" → "Dear\n\"Ada\""'),
    "an option's label": ("<select><option value=s>@</select>", "Small", "Short", 'select: value "Small" → "Short"'),
    "an indent in code": ("<pre>a\n@b</pre>", " ", "   ", r'pre: text "a\n b" → "a\n   b"'),
    "a canvas": ("<canvas id=plot></canvas><script>plot.getContext('2d').fillRect(0, 0, @, 50)</script>", "50", "80",
                 "canvas#plot: its picture changed"),
}


def causes_of(project, page, before, after):
    project.write("site/index.html", "<!doctype html>" + page.replace("@", before))
    project.accept()
    project.write("site/index.html", "<!doctype html>" + page.replace("@", after))
    printed = project.check(status=1).split("\n  step ")[1]
    return [line.strip() for line in printed.splitlines() if line.startswith("    ")]


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_is_explained_by_its_cause_alone(project, edit):
    page, before, after, *lines = edit
    project.write("cart.yaml", "steps: [launch: /]")
    assert sorted(causes_of(project, page, before, after)) == sorted(lines)


def test_text_is_explained_past_the_elements_that_have_styles(project):
    project.write("cart.yaml", "steps: [launch: /]")
    page = "<hr style='position: fixed'>" * 5000 + "<p class=total>@</p>"
    assert causes_of(project, page, "38,410", "38,418") == ['.total: text "38,410" → "38,418"']


def test_a_masked_element_is_named_for_the_text_that_it_pushed(project):
    project.write("cart.yaml", "mask: time\nsteps: [launch: /]")
    page = "<p><time>@</time>" + "&nbsp;" * 24 + "by Ada"
    assert causes_of(project, page, "9:00", "10:00") == ['time: text "9:00" → "10:00"']


def test_a_damaged_map_is_named(approved):
    approved.write("cart/bought.elements", "damaged")
    approved.edit("site/index.html", "Bought", "Sold")
    assert "cart/bought.png: its .elements file is missing or damaged" in approved.check(status=1)


def test_an_image_that_was_replaced_at_its_address_is_named_beside_another_edit(project):
    picture = "<svg xmlns='http://www.w3.org/2000/svg' width='40' height='{}' style='background: teal'/>"
    project.write("cart.yaml", "steps: [launch: /]")
    project.write("site/logo.svg", picture.format(40))
    project.write("site/index.html", "<!doctype html><img src=logo.svg><p>Fern</p>")
    project.accept()
    project.write("site/logo.svg", picture.format(100))
    project.edit("site/index.html", "Fern", "Oak")
    printed = project.check(status=1)
    assert 'img: file "40x40, 89 bytes" → "40x100, 90 bytes"' in printed and 'p: text "Fern" → "Oak"' in printed


def test_the_rows_of_one_list_do_not_crowd_out_another_edit(project):
    project.write("cart.yaml", "viewport: 320x400\nsteps: [launch: /]")
    before, after = (items(*range(first, first + 12)) + f"</ul><b>{first}</b>" for first in (100, 700))
    assert 'b: text "100" → "700"' in causes_of(project, "<ul>@", before, after)
