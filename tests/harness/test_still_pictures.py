"""With still_pictures, the time at which a picture is taken does not show in the caret or in an endless animation."""

import pytest

from pixels import pictures_of
from playing import only_virtual, script

STYLE = """<style>@keyframes grow { from { width: 0 } to { width: 200px } }
.bar, .holder::before { content: ''; display: block; height: 20px; width: 0; background: red;
                        animation: grow 1.3s linear infinite }</style>"""
BAR = STYLE + "<div class=bar></div>"
PLAIN = "<div id=bar style='height: 20px; width: 0; background: red'></div>"
SVG = """<svg style='display: block' shape-rendering=crispEdges><rect height=20 fill=red>
         <animate id=motion attributeName=width from=0 to=200 dur=1.3s repeatCount=indefinite /></rect>MORE</svg>"""
BARS = {
    "CSS": BAR,
    "alternating": BAR + "<style>.bar { animation-direction: alternate; animation-duration: .3s }</style>",
    "delayed": BAR + "<style>.bar { animation-delay: 1.2s }</style>",
    "pseudo-element": STYLE + "<div class=holder></div>",
    "script": PLAIN + script("bar.animate({width: '200px'}, {duration: 900, iterations: Infinity}).playbackRate = 2"),
    "composited": """<style>@keyframes slide { to { translate: 200px } }</style><div style='height: 20px; width: 200px;
                     margin-left: -200px; background: red; animation: slide 1.3s steps(200) infinite'></div>""",
    "parsed shadow root": f"<div><template shadowrootmode=open>{BAR}</template></div>",
    "closed shadow root": "<div id=host></div>" + script(f"host.attachShadow({{mode: 'closed'}}).innerHTML = `{BAR}`"),
    "frame": "<iframe src=OTHER/bar style='border: 0; display: block'></iframe>",
    "SMIL": SVG.replace("MORE", ""),
    "SMIL beside a finite one": SVG.replace("MORE", """<rect height=20 width=300 fill=blue>
        <animate attributeName=width to=0 dur=.4s fill=freeze /></rect>"""),
}
STILL = {"still_pictures": True, "viewport": "300x200"}


@pytest.mark.parametrize("kind", BARS)
def test_an_endless_animation_stands_at_one_phase(play, retake, tmp_path, kind):
    page = f"<div id=it>{BARS[kind]}</div><p style='height: 300px'>"
    play(page, {"wait": "170ms"}, {"screenshot": "full_page"}, {"wait": "310ms"}, {"screenshot": "#it"},
         files={"/bar": BAR}, **STILL)
    assert [picture.across(10) for picture in pictures_of(retake, tmp_path)] == [[("red", 47), ("white", 253)]] * 5


def test_a_paused_animation_stays_where_the_page_put_it(play, retake, tmp_path):
    play(BAR + "<style>.bar { animation-play-state: paused; animation-delay: -.65s }</style>", **STILL)
    assert pictures_of(retake, tmp_path)[0].across(10)[0] == ("red", 100)


FIELD = "style='display: block; height: 20px; border: 0; outline: 0; padding: 0 5px; transition: all 1s'"
FIELDS = {
    "input": f"<input {FIELD}>",
    "editable": f"<div contenteditable {FIELD}></div>",
    "shadow root": f"<div><template shadowrootmode=open><textarea {FIELD}></textarea></template></div>",
    "frame": "<iframe src=OTHER/field style='border: 0; display: block'></iframe>",
}


@pytest.mark.parametrize("kind", FIELDS)
def test_the_caret_is_hidden(play, retake, tmp_path, kind):
    page = FIELDS[kind] + script("ontransitionrun = () => console.log('transition')")
    run = play(page, {"click": "50,10"}, {"wait": "100ms"}, {"wait": "400ms"}, {"press": "Home"},
               files={"/field": FIELDS["input"]}, settling={"quiet": "100ms"}, **STILL)
    assert [picture.across(10) for picture in pictures_of(retake, tmp_path)] == [[("white", 300)]] * 5
    assert run.logs == []


WATCHED = STYLE + """<div class=bar></div><div class=bar style='animation-direction: alternate'></div>
    <div class=bar style='animation-delay: 1.5s'></div>""" + BARS["SMIL beside a finite one"] + script("""
    for (const type of ['animationstart', 'animationend', 'animationcancel', 'beginEvent', 'endEvent'])
      addEventListener(type, () => console.log(type), true);
    new MutationObserver(() => console.log('mutation')).observe(document, {subtree: true, attributes: true});""")


@only_virtual
def test_the_page_runs_as_it_does_without(play):
    page = WATCHED + script("""
        for (const type of ['animationiteration', 'repeatEvent']) addEventListener(type, () => console.log(type), true);
        onkeydown = () => console.log(document.querySelector('svg').getCurrentTime().toFixed(1),
          ...document.getAnimations().map(one => `${one.playState} ${(one.currentTime / 100).toFixed()}`))""")
    held, free = (play(page, *[{"press": "Shift"}] * 6, still_pictures=still) for still in (True, False))
    assert [sorted(step.logs) for step in held] == [sorted(step.logs) for step in free]
    assert "animationiteration" in free.logs and "repeatEvent" in free.logs


def test_an_animation_goes_on_after_a_picture_and_still_obeys_its_style(play):
    page = WATCHED + script("""
        const [first] = document.getAnimations();
        let start;
        onkeyup = () => start ??= first.startTime;
        onkeydown = () => {
          if (start === undefined) return;
          const svg = motion.ownerSVGElement;
          console.log(first.playbackRate, Math.abs(first.startTime - start) < 1, svg.animationsPaused());
          first.effect.target.style.animationPlayState = 'paused';
          console.log(first.playState);
        }""")
    run = play(page, {"press": "Shift"}, {"wait": "2s"}, "screenshot", {"press": "Shift"}, **STILL)
    assert run[3].logs == [] and run[4].logs == ["1 true false", "paused", "mutation"]
