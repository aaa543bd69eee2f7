"""Video and audio follow the virtual clock. `play` proves that a replay repeats them."""

import io
import wave
from pathlib import Path

import pytest

from playing import CLICK, button, script

# Four seconds of FFmpeg's test pattern, which changes once a second.
FILES = {"/count.webm": (Path(__file__).parent / "count.webm").read_bytes()}
VIDEO = "<video id=v src=/count.webm></video>"


@pytest.fixture
def clock():
    return "virtual"


def silence(seconds):
    data = io.BytesIO()
    with wave.open(data, "wb") as sound:
        sound.setparams((2, 2, 48000, 0, "NONE", ""))
        sound.writeframes(bytes(4 * 48000 * seconds))
    return data.getvalue()


def hearing(*events):
    return f"""<script>for (const type of {list(events)}) addEventListener(type, ({{target}}) =>
               say(type, performance.now(), target.currentTime), true)</script>"""


PLAYING = "<video autoplay muted loop src=/count.webm></video>"
PLACES = {
    "page": PLAYING,
    "source": "<video autoplay muted loop><source src=/absent.webm><source src=/count.webm></video>",
    "redirect": PLAYING.replace("/count", "/api/redirect?to=/count"),
    "shadow root": "<p id=host>" + script(f"host.attachShadow({{mode: 'closed'}}).innerHTML = `{PLAYING}`"),
    "frame": "<iframe src=OTHER/inner style=border:0></iframe>",
    "blob": "<video id=v muted loop></video>" + script(
        "v.src = URL.createObjectURL(await (await fetch('/count.webm')).blob()); v.play()"),
    "not preloaded": "<video id=v muted loop preload=none src=/count.webm></video>" + script("v.play()"),
}


@pytest.mark.parametrize("place", PLACES)
def test_a_video_plays_and_loops(play, place):
    second = {"wait": "984ms", "settling": "off"}
    run = play(PLACES[place], *[second] * 4, files={**FILES, "/inner": PLAYING})
    pictures = [step.picture for step in run]
    assert len(set(pictures)) == 4 and pictures[4] == pictures[0]
    assert not any("[Not held]" in step.text for step in run)


def test_a_picture_shows_the_frame_of_its_time(record):
    played = record(PLAYING, {"wait": "1500ms"}, files=FILES)[1]
    assert played.picture == record("<video src=/count.webm#t=2></video>", files=FILES)[0].picture


def test_a_picture_shows_the_last_of_several_seeks(play, record):
    page = VIDEO + script("""onkeydown = async () => {
        for (const time of [1, 3, 0.5, 2]) await new Promise(done => { v.onseeked = done; v.currentTime = time }) }""")
    sought = play(page, {"press": "a", "settling": "off"}, files=FILES)[1]
    assert sought.picture == record("<video src=/count.webm#t=2></video>", files=FILES)[0].picture


@pytest.mark.parametrize("page", [
    pytest.param(f"<div hidden>{PLAYING}</div>", id="hidden"),
    pytest.param("<iframe hidden src=OTHER/inner></iframe>", id="hidden frame"),
    pytest.param(PLAYING.replace("count.webm", "sound.wav"), id="sound only"),
    pytest.param(VIDEO + script("onkeydown = () => v.currentTime = 0"), id="idle seek"),
])
def test_a_step_waits_for_no_picture_that_cannot_come(play, page):
    run = play(page, {"press": "a"}, files={**FILES, "/inner": PLAYING, "/sound.wav": silence(4)})
    assert not any("[Not held]" in step.text for step in run)


def test_a_video_that_is_ready_at_the_first_frame_is_shown(play, record):
    blob = f"URL.createObjectURL(new Blob([new Uint8Array({list(FILES['/count.webm'])})]))"
    assert play("<video id=v></video>" + script(f"v.src = {blob}"))[0].picture == record(VIDEO, files=FILES)[0].picture


def test_a_page_hears_its_own_play_pause_and_seek_and_no_other(play):
    page = hearing("playing", "pause", "seeked", "ended", "ratechange") + VIDEO + script("""
        onkeydown = ({key}) => ({p: () => v.play(), s: () => v.pause(), j: () => v.currentTime = 1,
                                 f: () => v.playbackRate = 2})[key]()""")
    run = play(page, *({"press": key} for key in "psjfp"), {"wait": "1s"}, files=FILES)
    assert run.logs == ["playing 528 0", "pause 1040 0.512", "seeked 1552 1", "ratechange 2064 1", "playing 2576 1",
                        "pause 4076 4", "ended 4076 4"]


def test_a_page_may_seek_or_play_from_the_event_of_the_last(play):
    page = VIDEO + script("""
        onclick = async () => {
          for (let i = 1; i <= 20; i++) await new Promise(done => { v.onseeked = done; v.currentTime = i / 10 });
          const start = performance.now();
          say(start - clicked); v.onended = () => { say(performance.now() - start); v.play() }; v.play() };
        let clicked; onmouseup = () => clicked = performance.now()""")
    assert play(page, CLICK, {"wait": "6s"}, files=FILES).logs == ["0", "2000", "6000"]


def test_a_long_file_is_fetched_once_however_it_is_read(play):
    page = button("""const sound = new Audio('/long.wav'); await sound.play(); sound.currentTime = 39;
                     sound.onended = () => say('ended', sound.currentTime)""")
    run = play(page, CLICK, {"wait": "1s"}, files={"/long.wav": silence(40)})
    assert run[2].logs == ["ended 40"] and run.site.visits.count("/long.wav") == 1


@pytest.mark.parametrize("page, name", [
    ("<video id=v></video>" + script("v.src = URL.createObjectURL(new MediaSource())"),
     "video or audio that is streamed"),
    ("<audio controls src=/long.wav></audio>", "the buffered part in a player's controls")])
def test_media_that_is_not_held_is_named(record, page, name):
    assert f"[Not held] A replay may not repeat {name}" in record(page, files={"/long.wav": silence(10)})[0].text
