"""ReplayService."""

import shutil

import pytest

from serving import CLOSE, Code, Recorded, click, launch, logs, png_size, refused, until
from stubs import replay, results
from website import Website

ASK_SERVER = {"press": {"key": "F2"}}


@pytest.fixture
def run(service, site):
    """The replies of a finished session: a launch, a click, a request to the server, a click and a close."""
    return service.run(launch(site.url), click(), ASK_SERVER, click(), CLOSE)


def fetch(service, name):
    return b"".join(chunk.data for chunk in service.replay.FetchTranscript(replay.FetchTranscriptRequest(name=name)))


def test_the_list_is_paged_newest_first_and_tells_each_state(serve, site):
    service = serve()
    finished = service.run(launch(site.url), click(), CLOSE)[0].session_id
    running = service.open(site.url)
    (service.folder / "0-torn.retake").write_bytes(service.path(finished).read_bytes()[:-3])
    (service.folder / "0-junk.retake").write_text("junk")
    (service.folder / "notes.txt").write_text("not listed")

    first = service.replay.ListTranscripts(replay.ListTranscriptsRequest(page_size=3))
    second = service.replay.ListTranscripts(replay.ListTranscriptsRequest(page_token=first.next_page_token))
    assert second.next_page_token == ""
    assert [(item.name, item.session_id, item.step_count, item.finished, bool(item.problem))
            for item in [*first.transcripts, *second.transcripts]] == [
        (f"{running}.retake", running, 1, False, False), (f"{finished}.retake", "", 3, True, False),
        ("0-torn.retake", "", 3, False, True), ("0-junk.retake", "", 0, False, True)]

    assert fetch(service, finished) == fetch(service, finished + ".retake") == service.path(finished).read_bytes()
    assert len(Recorded(fetch(service, running)).steps) == 1
    assert len(Recorded(fetch(service, "0-torn")).steps) == 3


def test_a_replay_repeats_the_pictures_without_the_server(service, site, run):
    visits = list(site.visits)
    *verdicts, last = service.replay.Replay(replay.ReplayRequest(name=run[0].session_id, exact=True))
    assert [news.step.outcome for news in verdicts] == [results.OUTCOME_PASSED] * 5
    assert last.run.outcome == results.OUTCOME_PASSED and site.visits == visits

    again = Recorded(fetch(service, last.name))
    assert again.end and again.header.parent.name == run[0].session_id + ".retake"
    assert [step.screenshot.blob_id for step in again.steps] == [reply.step.screenshot.blob_id for reply in run]


def test_a_live_replay_names_the_step_that_differs(service, run):
    *_, last = service.replay.Replay(replay.ReplayRequest(name=run[0].session_id, live=True))
    assert (last.run.outcome, last.run.first_difference) == (results.OUTCOME_DIFFERENT, 3)


def test_a_cancelled_replay_frees_its_browser(serve, site):
    service = serve("--http", "127.0.0.1:0")
    site.release.set()
    name = service.run(launch(site.url + "/held"))[0].session_id
    site.release.clear()
    site.holding.clear()
    call = service.replay.Replay(replay.ReplayRequest(name=name, live=True))
    site.holding.wait()
    call.cancel()
    until(lambda: service.metric("retake_sessions_open") == 0)
    [new] = set(service.folder.iterdir()) - {service.path(name)}
    assert "cancel" in Recorded(new.read_bytes()).steps[0].error.message


def test_take_over_goes_on_from_a_step_into_a_transcript_that_stands_alone(service, site, run, retake, tmp_path):
    taken = service.replay.TakeOver(replay.TakeOverRequest(name=run[0].session_id, step=2))
    assert taken.run.outcome == results.OUTCOME_PASSED and taken.step.screenshot == run[1].step.screenshot
    assert site.visits.count("/") == 1
    assert logs(service.act(taken.session_id, ASK_SERVER).step) == ["visit 2"]
    step = service.act(taken.session_id, click()).step
    assert (step.index, logs(step)) == (4, ["click 2"])
    service.act(taken.session_id, CLOSE)

    parent = service.recorded(taken.session_id).header.parent
    assert (parent.name, parent.steps) == (run[0].session_id + ".retake", 2)
    retake("replay", shutil.copy(service.path(taken.session_id), tmp_path))


def test_an_offline_take_over_stays_on_the_tape(service, site, run):
    taken = service.replay.TakeOver(replay.TakeOverRequest(name=run[0].session_id, step=1, offline=True))
    assert logs(service.act(taken.session_id, ASK_SERVER).step) == ["visit 1"]
    assert site.visits.count("/visits") == 1
    service.act(taken.session_id, CLOSE)


def test_take_over_needs_a_step_that_left_a_browser_open(service, run):
    name = run[0].session_id
    with refused(Code.FAILED_PRECONDITION, "step 5 left no browser open"):
        service.replay.TakeOver(replay.TakeOverRequest(name=name, step=5))
    with refused(Code.INVALID_ARGUMENT, "has 5 steps"):
        service.replay.TakeOver(replay.TakeOverRequest(name=name, step=6))
    taken = service.replay.TakeOver(replay.TakeOverRequest(name=name))
    assert taken.step.index == 4
    service.act(taken.session_id, CLOSE)


def test_images_are_compared_as_bytes_or_as_blobs(service, run):
    def compare(expected, actual, **fields):
        return service.replay.CompareImages(replay.CompareImagesRequest(expected=expected, actual=actual, **fields))

    before = {"blob": {"name": run[0].session_id, "blob_id": run[0].step.screenshot.blob_id}}
    after = {"data": run[1].step.screenshot.data}
    assert compare(before, {"data": run[0].step.screenshot.data}).comparison.same
    changed = compare(before, after, draw_difference=True)
    assert not changed.comparison.same and png_size(changed.difference) == (1024, 720)
    assert compare(before, after, masks=[{"width": 100, "height": 200}]).comparison.same
    with refused(Code.INVALID_ARGUMENT, "the actual image"):
        compare(before, {"data": b"not a picture"})
    with refused(Code.NOT_FOUND, "the expected image"):
        compare({"blob": {"name": run[0].session_id, "blob_id": "0"}}, after)


def test_a_name_cannot_leave_the_folder(service, run):
    outside = service.folder.parent / "outside.retake"
    shutil.copy(service.path(run[0].session_id), outside)
    (service.folder / "link.retake").symlink_to(outside)
    calls = [lambda name: fetch(service, name),
             lambda name: list(service.replay.ReadBlob(replay.ReadBlobRequest(name=name, blob_id="0"))),
             lambda name: list(service.replay.Replay(replay.ReplayRequest(name=name))),
             lambda name: service.replay.TakeOver(replay.TakeOverRequest(name=name)),
             lambda name: service.replay.CompareImages(replay.CompareImagesRequest(expected={"blob": {"name": name}}))]
    for call in calls:
        for name in ["../outside.retake", str(outside), "..", "link"]:
            with refused(Code.PERMISSION_DENIED):
                call(name)
        with refused(Code.NOT_FOUND):
            call("outside")
        for name in ["", run[0].session_id + ".retake\0"]:
            with refused(Code.INVALID_ARGUMENT):
                call(name)


def test_a_shake_finds_a_race_and_keeps_its_transcript(service):
    page = """<p id=out></p><script>for (const word of ['old', 'new'])
        fetch('/api/echo?text=' + word).then(reply => reply.text()).then(text => out.textContent = text)</script>"""
    with Website({"/": page}) as racy:
        name = service.run(launch(racy.url), CLOSE)[0].session_id
    [race] = service.replay.Shake(replay.ShakeRequest(name=name)).races
    assert race.sentence.endswith('arrived after GET /api/echo?text=new (step 1): the page shows "old", not "new"')
    assert "after: GET /api/echo?text=new" in race.flow.replace('"', "")
    *_, verdict = service.replay.Replay(replay.ReplayRequest(name=race.name, exact=True))
    assert verdict.run.outcome == results.OUTCOME_PASSED
