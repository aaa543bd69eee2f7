"""The verdict, and new code."""

import pytest

from playing import CLICK, button
from website import Website

SHOP = button("go.textContent = await price()") + "<script src=/app.js></script>"
APP = "const price = async () => (await fetch('/api/count')).text()"


def test_a_changed_response_changes_the_step_that_shows_it(record, replay):
    run = record(SHOP, "screenshot", CLICK, "reload", files={"/app.js": APP})
    changed = replay("--live-match", "/api/*", status=1)
    assert [step.aspects for step in changed] == [[], [], ["PIXELS"], []]
    assert changed.result["first_difference"] == 3 and run.site.visits.count("/") == 2
    assert len(replay("--live-match", "/api/*", "--stop", status=1)) == 3


def test_new_code_runs_against_the_recorded_api(record, replay):
    site = record(SHOP, CLICK, files={"/app.js": APP}).site
    site.files["/app.js"] = APP + "; console.warn('new')"
    assert [step.aspects for step in replay("--live-match", "*.js", status=1)] == [["LOGS"], []]
    assert site.visits.count("/api/count") == 1


def test_the_nearest_answer_and_a_miss_are_reported(record, replay):
    site = record(SHOP, CLICK, files={"/app.js": APP}).site
    site.files["/app.js"] = APP.replace("count", "count?currency=SEK")
    assert "has no exact match: it is not on the tape, where the nearest is" in replay("--live-match", "*.js")[1].text
    site.files["/app.js"] = APP.replace("count", "unique")
    _, missed = replay("--live-match", "*.js", status=1)
    assert "/api/unique is not on the tape" in missed.text and "NETWORK" in missed.aspects


def test_bodies_tell_requests_apart(record, replay):
    app = """const ask = async body => (await fetch('/api/echo', {method: 'POST', body})).text();
             const price = async () => { const %s; return a + b }"""
    site = record(SHOP, CLICK, files={"/app.js": app % "a = await ask('a'), b = await ask('b')"}).site
    site.files["/app.js"] = app % "b = await ask('b'), a = await ask('a')"
    assert "[Tape]" not in replay("--live-match", "*.js", "--exact")[1].text


def test_the_origin_can_move(record, replay):
    old = record(SHOP, CLICK, files={"/app.js": APP}).site
    with Website(old.files) as new:
        assert replay("--base-url", new.url)[0].url == new.url + "/"
        assert "/api/count" in new.visits
    assert old.visits.count("/") == 1


def test_other_fonts_are_named_first(record, retake, root):
    record("<p>Words")
    lines = retake("replay", "run.retake", "--fonts", root / "golden/site/fonts", status=1).stdout.splitlines()
    assert lines[0].startswith("Note: the fonts differ") and lines[-1] == "Diverged at step 1: pixels"


def test_a_run_on_the_real_clock_replays_as_best_effort(record, replay):
    site = record(SHOP, CLICK, files={"/app.js": APP}, clock="real").site
    assert "best effort" in replay("--browser", "chromium").result["warnings"][0]
    assert site.visits.count("/") == 1


def test_every_pixel_counts_unless_something_is_not_held(record, replay):
    tinted = "document.documentElement.style.background = '%s'"
    for source, status in [("", 1), ("new RTCPeerConnection(); ", 0)]:
        site = record("<script src=/app.js></script>", files={"/app.js": source + tinted % "#f9fafb"}).site
        site.files["/app.js"] = source + tinted % "#f8fafb"
        [launch] = replay("--live-match", "*.js", status=status)
    assert "does not hold WebRTC" in launch.result["within_noise"]
    replay("--live-match", "*.js", "--exact", status=1)


@pytest.mark.parametrize("damage", ["flipped", "cut"])
def test_a_damaged_transcript_is_never_the_same(record, retake, tmp_path, damage):
    record(button("go.textContent += '!'"), CLICK, CLICK, CLICK)
    data = bytearray((tmp_path / "run.retake").read_bytes())
    data[len(data) * 3 // 4] ^= 1
    (tmp_path / "run.retake").write_bytes(data if damage == "flipped" else data[:len(data) * 3 // 4])
    done = retake("replay", "run.retake", status=2)
    assert "1  same" in done.stdout and "the same" not in done.stdout and "whole step" in done.stderr
