"""BrowserService.Act, and the rules of a session."""

import math
from concurrent.futures import ThreadPoolExecutor

import pytest

from serving import CLOSE, Code, click, launch, logs, png_size, refused
from stubs import browser, replay


def test_a_generated_client_drives_a_session_and_parses_its_transcript(service, site):
    first = service.act("", launch(site.url))
    actions = [click(20, 20), {"type": {"text": "abc\n"}}, {"scroll_down": {}}, {"scroll_up": {}}, CLOSE]
    steps = [first.step] + [service.act(first.session_id, action).step for action in actions]

    assert [step.index for step in steps] == [1, 2, 3, 4, 5, 6]
    assert [logs(step) for step in steps] == [["hello"], ["click 1"], ["typed abc"], ["at 600"], ["at 0"], []]
    assert [png_size(step.screenshot.data) for step in steps[:-1]] == [(1024, 720)] * 5
    assert steps[1].url == site.url + "/" and "click 1" in steps[1].text
    assert not steps[-1].HasField("screenshot")

    recorded = service.recorded(first.session_id)
    assert recorded.end.reason == ""
    assert [step.text for step in recorded.steps] == [step.text for step in steps]
    assert ([recorded.blobs[step.screenshot.blob_id] for step in recorded.steps[:-1]]
            == [step.screenshot.data for step in steps[:-1]])


def test_a_refused_action_changes_nothing(service, session):
    before = service.path(session).read_bytes()
    for action in [{}, click(2000, 10), click(-1, 10), click(math.nan, 10), {"click": {}}, launch("")]:
        with refused(Code.INVALID_ARGUMENT):
            service.act(session, action)
    for picture in [{"quality": 101}, {"scale": -1}, {"scale": math.nan}, {"format": 9}]:
        with refused(Code.INVALID_ARGUMENT, "picture"):
            service.act(session, click(), picture=picture)
    with refused(Code.INVALID_ARGUMENT, "request_id"):
        service.act(session, click(), request_id="x" * 257)
    with refused(Code.PERMISSION_DENIED):
        service.act(session, launch(service.path(session).as_uri()))

    assert service.path(session).read_bytes() == before
    assert logs(service.act(session, click()).step) == ["click 1"]


def test_a_session_must_be_known_launched_and_open(service, session, site):
    with refused(Code.FAILED_PRECONDITION, "launch comes first"):
        service.act("", click())
    for unknown in ["nobody", "é" * 20_000]:
        with refused(Code.NOT_FOUND, "no session"):
            service.act(unknown, click())

    closed = service.act(session, CLOSE)
    assert service.act(session, CLOSE) == closed
    for action in [click(), launch(site.url)]:
        with refused(Code.FAILED_PRECONDITION, "closed"):
            service.act(session, action)


def test_a_second_launch_starts_afresh(service, session, site):
    service.act(session, click())
    again = service.act(session, launch(site.url))
    assert (again.session_id, again.step.index) == (session, 3)
    assert logs(service.act(session, click()).step) == ["click 1"]


def test_sessions_run_side_by_side(service, session, site):
    with ThreadPoolExecutor() as pool:
        held = pool.submit(service.act, "", launch(site.url + "/held"))
        site.holding.wait()
        assert logs(service.act(session, click()).step) == ["click 1"]
        assert not held.done()
        site.release.set()
    service.act(held.result().session_id, CLOSE)


def test_a_repeated_request_acts_once(service, site):
    with ThreadPoolExecutor(4) as pool:
        launches = list(pool.map(lambda _: service.act("", launch(site.url), request_id="first launch"), range(4)))
        session = launches[0].session_id
        clicks = list(pool.map(lambda _: service.act(session, click(), request_id="a"), range(4)))
    assert launches == [launches[0]] * 4 and clicks == [clicks[0]] * 4
    assert logs(service.act(session, click(), request_id="b").step) == ["click 2"]

    service.act(session, CLOSE)
    assert service.act(session, click(), request_id="a") == clicks[0]
    assert service.act("", launch(site.url), request_id="first launch") == launches[0]
    assert site.visits.count("/") == 1


def test_a_refused_request_leaves_its_id_free(service, site, tmp_path):
    with refused(Code.PERMISSION_DENIED):
        service.act("", launch(tmp_path.as_uri()), request_id="mended launch")
    reply = service.act("", launch(site.url), request_id="mended launch")
    assert logs(reply.step) == ["hello"]
    service.act(reply.session_id, CLOSE)


def test_a_passed_deadline_leaves_the_session_alive(service, session, site):
    slow = {"navigate": {"url": site.url + "/held"}}
    with refused(Code.DEADLINE_EXCEEDED):
        service.act(session, slow, request_id="slow", timeout=0.5)
    site.holding.wait()
    site.release.set()
    assert service.act(session, slow, request_id="slow").step.index == 2
    assert service.act(session, click()).step.index == 3
    assert site.visits.count("/held") == 1


def test_a_picture_has_one_pixel_per_css_pixel_unless_more_are_asked_for(service, site):
    first = service.act("", launch(site.url, scale_factor=2, viewport={"width": 400, "height": 300}))
    shots = [first.step.screenshot] + [
        service.act(first.session_id, {"screenshot": {}}, picture={"scale": scale}).step.screenshot
        for scale in (2, 8, 0.5)]
    service.act(first.session_id, CLOSE)
    assert [png_size(shot.data) for shot in shots] == [(400, 300), (800, 600), (800, 600), (200, 150)]
    assert [(shot.width, shot.height) for shot in shots] == [png_size(shot.data) for shot in shots]
    assert png_size(service.recorded(first.session_id).blobs[shots[0].blob_id]) == (800, 600)


@pytest.mark.parametrize("name, signature", [("jpeg", b"JFIF"), ("webp", b"WEBP")])
def test_a_lossy_picture_leaves_the_lossless_one_in_the_transcript(service, session, name, signature):
    shot = service.act(session, click(), picture={"format": f"PICTURE_FORMAT_{name.upper()}"}).step.screenshot
    assert shot.mime_type == f"image/{name}" and signature in shot.data[:12]
    assert png_size(service.recorded(session).blobs[shot.blob_id]) == (1024, 720)


def test_a_picture_over_4_mib_reaches_a_default_client_as_a_blob(service, site):
    reply = service.act("", launch(site.url + "/noise", viewport={"width": 1600, "height": 1200}))
    shot = reply.step.screenshot
    assert (shot.data, shot.mime_type, shot.width) == (b"", "image/png", 1600)

    def read(**fields):
        request = replay.ReadBlobRequest(name=reply.session_id, blob_id=shot.blob_id, **fields)
        return b"".join(chunk.data for chunk in service.replay.ReadBlob(request))

    whole = read()
    assert len(whole) > 4 << 20 and whole == service.recorded(reply.session_id).blobs[shot.blob_id]
    assert png_size(read(picture=browser.PictureOptions(scale=0.25))) == (400, 300)
    service.act(reply.session_id, CLOSE)
