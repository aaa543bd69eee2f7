"""Touch, devices, media, permissions, and the styles and scripts that every document gets."""

from playing import CLICK, only_virtual, script

EVENTS = "pointerdown pointerup touchstart touchend mousedown click dblclick"


def test_a_click_is_a_tap_on_a_touch_screen(play):
    page = "<button class=big id=go>go</button><a href=/next>next</a>" + script(f"""
        say(matchMedia('(pointer: coarse) and (hover: none)').matches, navigator.maxTouchPoints,
            'ontouchstart' in window);
        for (const type of '{EVENTS}'.split(' '))
            go.addEventListener(type, event => say([type, event.pointerType].join(' ').trim()))""")
    after = script("""say(matchMedia('(pointer: coarse)').matches, innerWidth, devicePixelRatio,
        /iPhone/.test(navigator.userAgent))""")
    run = play(page, CLICK, {"click": "#go"}, {"double_click": "#go"}, {"click": {"text": "next"}},
               files={"/next": after}, device="iphone-se")
    tap = ["pointerdown touch", "touchstart", "pointerup touch", "touchend", "mousedown", "click touch"]
    assert [step.logs for step in run[:3]] == [["true 5 true"], tap, tap]
    assert sorted(run[3].logs) == sorted([*tap, *tap, "dblclick"])
    assert run[4].logs == ["true 375 2 true"]
    assert run[0].size == (750, 1334)


@only_virtual
def test_a_tap_works_fields_lists_dialogs_and_frames(play):
    page = """<input id=field oninput="say(value)"><select id=size onchange="say(value)"><option>S<option>L</select>
        <button id=ask onclick="say(confirm('Sure?'))">ask</button><iframe src=OTHER/frame></iframe>
        <style>#ask { transition: color 2s } #ask:active { color: red }</style>"""
    frame = "<button onclick='say(event.pointerType)'>inner</button>"
    run = play(page, {"click": "#field"}, {"type": "a"}, {"click": "#size"}, {"click": {"text": "L"}},
               {"click": "#ask"}, {"click": {"text": "inner"}}, files={"/frame": frame}, touch=True, viewport="600x300")
    assert run.logs == ["a", "L", "true", "touch"]
    assert run[5].page_ms < 1000, "the button stayed active"


@only_virtual
def test_media_permissions_and_a_place(play):
    page = script("""
        say(matchMedia('print').matches, matchMedia('(prefers-reduced-motion: reduce)').matches,
            matchMedia('(pointer: fine)').matches);
        for (const name of ['clipboard-read', 'camera', 'microphone'])
            say((await navigator.permissions.query({name})).state);
        navigator.geolocation.getCurrentPosition(
            ({coords}) => say(coords.latitude, coords.longitude, coords.accuracy))""")
    run = play(page, media="print", reduced_motion=True, permissions=["clipboard-read", "camera"],
               geolocation={"latitude": 52.52, "longitude": -13.4, "accuracy": 10})
    assert run.logs[:3] == ["true true true", "granted", "granted"]
    assert run.logs[3] != "granted" and run.logs[4:] == ["52.52 -13.4 10"]


def test_every_document_gets_the_style_and_the_script(play, clock):
    page = """<style>p { color: blue }</style><p id=p>text</p><script>
        say(getComputedStyle(p).color, flag, document.querySelectorAll('style').length,
            Date.now() - startedAt < 400)</script>"""
    strict = {"Content-Security-Policy": "script-src 'unsafe-inline'; style-src 'unsafe-inline'; frame-src *"}
    run = play(page + "<iframe src=OTHER/frame></iframe>", {"wait": "600ms"}, {"navigate": "/frame"},
               files={"/frame": (page, strict)}, style="p { color: red } p::after { content: '\"</script>' }",
               script=["window.flag = 'on' // no newline", "window.startedAt = Date.now()"])
    assert [line.rsplit(" ", 1)[0] for line in run.logs] == ["rgb(255, 0, 0) on 2"] * 3
    assert clock == "real" or all(line.endswith("true") for line in run.logs)
