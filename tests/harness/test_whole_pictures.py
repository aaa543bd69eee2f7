"""A picture of the page or of an element holds all of it, or its step fails, and the page is none the wiser."""

import pytest

from pixels import pictures_of
from playing import script

FULL_PAGE = {"screenshot": "full_page"}
ELEMENT = {"screenshot": "#it"}
STRIPES = [("red", 240), ("lime", 240), ("blue", 240)]
SQUARE = "<svg xmlns='http://www.w3.org/2000/svg' width='100' height='100' style='background: lime'/>"


def block(colour, height, style="", more=""):
    return f"<div style='background: {colour}; height: {height}px; {style}' {more}></div>"


def stripes(style=""):
    return f"<div id=it style='{style}'>{''.join(block(*stripe) for stripe in STRIPES)}</div>"


@pytest.fixture
def shoot(play, retake, tmp_path):
    """Plays a page in a small viewport, and returns the picture of its last step."""
    def run(page, *steps, viewport="300x200", **options):
        run.steps = play(page, *steps, viewport=viewport, **options)
        return pictures_of(retake, tmp_path)[len(steps)]

    return run


def test_a_page_taller_than_the_browser_can_draw(shoot):
    page = block("red", 16000) + block("lime", 3990) + block("blue", 11)
    assert shoot(page, FULL_PAGE, viewport="200x2000").down(199) == [("red", 16000), ("lime", 3990), ("blue", 11)]


@pytest.mark.parametrize("scale, rim", [(1.25, 8), (1.5, 0), (2, 0)])
def test_pieces_meet_at_any_scale(shoot, scale, rim):
    page = block("black", 36) + stripes("width: 400px; margin-left: 20px")
    page += block("black", rim, f"width: {420 + rim}px")
    picture = shoot(page, {"scroll_down": {"distance": 77}}, ELEMENT, viewport="301x201", scale_factor=scale)
    assert picture.down(0) == [(colour, height * scale) for colour, height in STRIPES]
    assert picture.across(0) == [("red", 400 * scale)]


FAILURES = {
    "too large": (block("red", 40000, "width: 4000px"), FULL_PAGE, "4000x40000, which is past the limit of 150 mega"),
    "out of reach": (stripes("position: fixed; left: -500px; width: 100px"), ELEMENT, "no scrolling brings"),
    "endless": (stripes() + "<p id=end>end</p>" + script("""new IntersectionObserver(([{isIntersecting}]) =>
                isIntersecting && end.before(end.previousSibling.cloneNode(true))).observe(end)"""),
                FULL_PAGE, "endless feed"),
}


@pytest.mark.parametrize("kind", FAILURES)
def test_a_picture_that_cannot_be_whole_fails_its_step(record, clock, kind):
    page, step, message = FAILURES[kind]
    launch, failed = record(page, {**step, "timeout": "120s"}, clock=clock, status=2, viewport="300x400")
    assert message in failed.text and failed.picture == launch.picture


LAZY = {
    "image": "<img loading=lazy src=/square.svg?delay=50 style='display: block'>",
    "frame": "<iframe loading=lazy src=/frame style='display: block; border: 0; height: 100px'></iframe>",
    "observed image": "<img id=late style='display: block; min-height: 1px'>" + script("""new IntersectionObserver(
        ([{isIntersecting}]) => isIntersecting && (late.src ||= '/square.svg?delay=50')).observe(late)"""),
    "fading in": block("lime", 100, "opacity: 0; transition: opacity .2s", "id=late") + script("""
        new IntersectionObserver(([{isIntersecting}]) => late.style.opacity = +isIntersecting).observe(late)"""),
    "content-visibility":
        f"<div style='content-visibility: auto; contain-intrinsic-size: 10px'>{block('lime', 100)}</div>",
}


@pytest.mark.parametrize("kind", LAZY)
def test_what_waits_to_be_seen_is_in_the_picture(shoot, kind):
    files = {"/square.svg": SQUARE, "/frame": block("lime", 100)}
    picture = shoot(block("red", 5200) + LAZY[kind] + block("blue", 300), FULL_PAGE, files=files, viewport="300x1000")
    assert picture.down(50) == [("red", 5200), ("lime", 100), ("blue", 300)]


PANE = "height: 120px; width: 150px; margin: 20px; overflow: auto; border: 3px solid black;"
STICKY = block("yellow", 30, "position: sticky; top: 0")
INNER = STICKY + stripes("width: 100px") + block("black", 500)
HOLDERS = {
    "page": INNER,
    "scroller": f"<div style='{PANE} border-radius: 20px; scroll-behavior: smooth'>{INNER}</div>",
    "two scrollers": f"""{block('black', 300)}<div style='{PANE} width: 250px'>{block('black', 200)}
                         <div style='{PANE} height: 180px'>{INNER}</div></div>""",
    "snapping scroller": f"""<style>#it div {{ scroll-snap-align: start }}</style>
                             <div style='{PANE} scroll-snap-type: y mandatory'>{INNER}</div>""",
    "covered scroller": f"<div style='{PANE}'>{INNER}</div>" + block("yellow", 9, "position: absolute; inset: 60px 0"),
    "shadow root": f"<div><template shadowrootmode=open><div style='{PANE}'>{INNER}</div></template></div>",
    "dialog": f"<dialog id=box style='{PANE} padding: 0'>{INNER}</dialog>" + script("box.showModal()"),
    "frame": f"{STICKY}{block('black', 400)}<iframe src=OTHER/inner style='padding: 7px'></iframe>",
}


@pytest.mark.parametrize("kind", HOLDERS)
def test_all_of_an_element_shows_through_what_holds_it(shoot, kind):
    picture = shoot(HOLDERS[kind], ELEMENT, files={"/inner": INNER})
    assert picture.width == 100 and picture.down(0) == picture.down(99) == STRIPES


def test_an_element_in_a_scaled_frame(shoot):
    page = "<iframe src=/inner style='margin: 40px; border: 4px solid; scale: .5; transform-origin: 0 0'></iframe>"
    picture = shoot(page, ELEMENT, files={"/inner": block("black", 60) + stripes("width: 100px; margin-left: 40px")})
    assert picture.across(0) == [("red", 50)]
    assert picture.down(0) == [(colour, height / 2) for colour, height in STRIPES]


def test_a_click_finds_its_element_in_a_scaled_frame(play):
    inner = block("black", 100) + block("red", 20, "margin-left: 200px", "id=it onclick=\"say('hit')\"")
    page = "<iframe src=/inner style='scale: .5; transform-origin: 0 0'></iframe>"
    assert play(page, {"click": "#it"}, files={"/inner": inner}).logs == ["hit"]


@pytest.mark.parametrize("style", ["direction: rtl", "writing-mode: vertical-rl"])
def test_a_page_that_begins_at_the_right(shoot, style):
    page = f"""<body style='{style}'><div style='width: 800px; height: 100px; background: lime; position: relative'>
               {block('red', 100, 'position: absolute; left: 0; width: 50px', 'id=it')}
               {block('blue', 100, 'position: absolute; right: 0; width: 70px')}</div>"""
    assert shoot(page, FULL_PAGE).across(50) == [("red", 50), ("lime", 680), ("blue", 70)]
    assert shoot(page, ELEMENT).across(50) == [("red", 50)]


HEADERS = {
    "sticky": STICKY,
    "important": block("yellow", 30, "position: sticky !important; top: 0 !important"),
    "fixed": block("yellow", 30, "position: fixed; inset: 0") + block("black", 30),
    "pseudo-element": """<style>body::before { content: ''; position: fixed; inset: 0; height: 30px;
                         background: yellow }</style>""" + block("black", 30),
}


@pytest.mark.parametrize("kind", HEADERS)
def test_a_header_is_at_the_top_and_crosses_nothing(shoot, retake, tmp_path, kind):
    element = shoot(HEADERS[kind] + stripes(), {"scroll_down": {"distance": 220}}, FULL_PAGE, "screenshot", ELEMENT)
    _, before, page, after, _ = pictures_of(retake, tmp_path)
    assert page.down(9) == [("yellow", 30), *STRIPES] and element.down(9) == STRIPES
    assert before.down(9) == after.down(9) == [("yellow", 30), ("red", 20), ("lime", 150)]


@pytest.mark.parametrize("depth", [-1, 0])
def test_a_fixed_background_stays_behind_all_of_the_page(shoot, depth):
    page = block("blue", 200, f"position: fixed; inset: 0; z-index: {depth}") + block("none", 700, "position: relative")
    assert shoot(page, FULL_PAGE).down(9) == [("blue", 700)]


@pytest.mark.parametrize("still", [False, True])
def test_the_page_hears_nothing_and_keeps_its_scroll(shoot, still):
    page = f"""<style>#it div:hover {{ border-left: 20px solid black }}</style>{STICKY}
               <div id=pane style='{PANE}'>{stripes()}</div>{block('black', 900)}""" + script("""
        pane.scrollTop = 40; scrollTo(0, 25);
        onkeydown = () => {
          onkeydown = () => console.log(scrollY, pane.scrollTop, document.getAnimations().length);
          for (const type of ['resize', 'scroll', 'scrollend', 'mouseover', 'mouseout', 'pointerleave'])
            addEventListener(type, () => console.log(type), true);
          matchMedia('(min-width: 300px) and (max-height: 200px)').onchange = () => console.log('media');
          new MutationObserver(() => console.log('mutation')).observe(document, {subtree: true, attributes: true});
        }""")
    key = {"press": "Shift"}
    picture = shoot(page, {"hover": "100,100"}, key, FULL_PAGE, key, ELEMENT, key, ELEMENT, still_pictures=still)
    assert shoot.steps.logs == ["25 40 0"] * 2 and picture.down(5) == STRIPES
    assert shoot.steps[2].picture == shoot.steps[4].picture == shoot.steps[6].picture


@pytest.mark.parametrize("still", [False, True])
def test_a_scroll_straight_after_a_picture_is_heard(play, still):
    page = stripes() + script("onscroll = () => console.log(scrollY)")
    run = play(page, {"scroll_down": {"distance": 50}}, FULL_PAGE, {"scroll_down": {"distance": 20}},
               viewport="300x200", still_pictures=still)
    assert run.logs == ["50", "70"]
