"""The verdict, new code, and secrets."""

import json
import stat
from urllib.parse import quote

from playing import CLICK, button, script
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
    assert "has no exact match: the nearest is" in replay("--live-match", "*.js")[1].text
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


def test_secrets_are_not_kept(record, replay, retake, tmp_path):
    secret = 'p@ss "wörd" & more'
    page = "<input type=password id=word autofocus>" + script("""
        await fetch('/api/redirect?to=/api/echo&cookie=' + atob('c2lkPWNydW1i') + ';HttpOnly', {redirect: 'manual'});
        word.onchange = async () => {
          const reply = await fetch('/api/echo?q=' + encodeURIComponent(word.value), {
            method: 'POST', body: JSON.stringify(word.value), headers: {Authorization: atob('QmVhcmVyIHRva2Vu')}});
          console.log(word.value, await reply.json() == word.value);
        }""")
    run = record(page, {"type": {"env": "WORD"}}, {"press": "Enter"}, env={"WORD": secret},
                 headers={"X-Key": "k3y-k3y"})
    assert run[2].logs[0].endswith(" true")
    assert stat.S_IMODE((tmp_path / "run.retake").stat().st_mode) == 0o600
    assert "[Tape]" not in replay("--exact")[2].text

    retake("export", "run.retake", "-o", "run")
    kept = (tmp_path / "run.retake").read_bytes() + (tmp_path / "run/transcript.json").read_bytes()
    for text in [secret, quote(secret), json.dumps(secret, ensure_ascii=False)[1:-1], "Bearer token", "k3y-k3y"]:
        assert text.encode() not in kept
    exchanges = json.loads((tmp_path / "run/transcript.json").read_text())
    assert '"sid=crumb' not in json.dumps(exchanges) and '"sid=' in json.dumps(exchanges)
