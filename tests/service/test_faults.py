"""What the service does when it is stopped, killed, crowded or forgotten."""

import os
import resource
import signal
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError

import pytest

from serving import CLOSE, Code, Stream, alive, click, get, launch, logs, refused, until
from stubs import browser, steps


def hold(service, session, site):
    """Starts a step that will not end, and returns its future."""
    call = service.browser.Act.future(
        browser.ActRequest(session_id=session, action={"navigate": {"url": site.url + "/held"}}))
    site.holding.wait()
    return call


def test_sigkill_loses_no_step_and_leaves_no_browser(serve, site, retake):
    service = serve()
    session = service.open(site.url)
    told = [service.act(session, click()).step.text for _ in range(2)]
    call = hold(service, session, site)
    browsers = service.descendants()
    service.process.kill()
    service.process.wait()
    assert call.exception().code() == Code.UNAVAILABLE
    until(lambda: not alive(browsers))

    assert [step.text for step in service.recorded(session).steps[1:]] == told
    replayed = retake("replay", service.path(session))
    said = replayed.stdout + replayed.stderr
    assert "unfinished" in said and "step 4 (navigate" in said

    stale = list(service.profiles.iterdir())
    successor = serve(folder=service.folder.parent)
    assert stale and until(lambda: not any(path.exists() for path in stale))
    with refused(Code.FAILED_PRECONDITION, "closed"):
        successor.act(session, click())


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_stop_finishes_every_transcript(serve, site, stop):
    service = serve()
    stream = Stream(service.browser)
    idle, busy, driven = service.open(site.url), service.open(site.url), stream.send(launch(site.url)).session_id
    call = hold(service, busy, site)
    browsers = service.descendants()
    service.process.send_signal(stop)

    assert call.result().step.error.kind == steps.ERROR_KIND_CANCELLED
    assert service.process.wait(60) == 0
    assert [service.recorded(session).end.reason for session in (idle, busy, driven)] == ["the service stopped"] * 3
    until(lambda: not alive(browsers))
    assert list(service.profiles.iterdir()) == []
    stream.requests.put(None)


def test_draining_fails_health_checks_and_lets_sessions_end(serve, site):
    service = serve("--drain", 600, "--http", "127.0.0.1:0")
    session = service.open(site.url)
    assert service.healthy() and service.healthy(b"retake.v1.BrowserService")
    assert get(service.http + "/healthz") == "ok\n"
    service.process.terminate()
    until(lambda: not service.healthy(b"retake.v1.BrowserService"))

    with pytest.raises(HTTPError, match="503"):
        get(service.http + "/healthz")
    with refused(Code.UNAVAILABLE, "stopping"):
        service.open(site.url)
    assert logs(service.act(session, click()).step) == ["click 1"]
    service.act(session, CLOSE)
    assert service.process.wait(60) == 0


def test_a_second_signal_ends_the_draining(serve, site):
    service = serve("--drain", 600)
    session = service.open(site.url)
    service.process.terminate()
    until(lambda: not service.healthy())
    service.process.terminate()
    assert service.process.wait(60) == 0 and service.recorded(session).end.reason == "the service stopped"


def test_an_idle_session_expires_and_a_busy_one_does_not(serve, site):
    service = serve("--idle-timeout", 1)
    with ThreadPoolExecutor() as pool:
        busy = pool.submit(service.act, "", launch(site.url + "/held"))
        site.holding.wait()
        idle = service.open(site.url)
        assert until(lambda: service.recorded(idle).end).reason == "it was idle for 1s"
        site.release.set()
    assert logs(busy.result().step) == ["hello"]
    with refused(Code.FAILED_PRECONDITION, "idle"):
        service.act(idle, click())
    until(lambda: len(service.browsers()) <= 1)


def test_past_the_session_limit_a_launch_is_refused_without_waiting(serve, site):
    service = serve("--max-sessions", 1)
    session = service.open(site.url)
    call = hold(service, session, site)
    stream = Stream(service.browser)
    for attempt in [service.open, lambda url: service.run(launch(url)), lambda url: stream.send(launch(url))]:
        with refused(Code.RESOURCE_EXHAUSTED, "limit of 1 session"):
            attempt(site.url)
    stream.requests.put(None)
    assert not call.done()
    site.release.set()
    service.act(session, CLOSE)
    assert service.open(site.url)


def test_a_dead_browser_gives_up_its_place_and_may_be_launched_again(serve, site):
    service = serve("--max-sessions", 1)
    session = service.open(site.url)
    call = hold(service, session, site)
    for leader in service.browsers():
        os.killpg(leader.pid, signal.SIGKILL)
    error = call.result().step.error
    assert (error.kind, error.session_closed) == (steps.ERROR_KIND_CRASH, True)
    with refused(Code.FAILED_PRECONDITION):
        service.act(session, click())

    other = service.open(site.url)
    with refused(Code.RESOURCE_EXHAUSTED):
        service.act(session, launch(site.url))
    service.act(other, CLOSE)
    assert service.act(session, launch(site.url)).step.index == 3


def test_metrics_count_what_happened(serve, site):
    service = serve("--http", "127.0.0.1:0", "--max-sessions", 3)
    session = service.open(site.url)
    clicks = [service.act(session, action).step for action in (click(), {"click": {"target": {"text": "Nowhere"}}})]
    with refused(Code.INVALID_ARGUMENT):
        service.act(session, click(-1, 0))

    assert [service.metric(f"retake_sessions_{name}") for name in ("open", "limit", "total")] == [1, 3, 1]
    assert service.metric("retake_step_duration_seconds_bucket", action="click", le="+Inf") == 2
    assert service.metric("retake_step_duration_seconds_sum", action="click") == pytest.approx(
        sum(step.timing.total_ms for step in clicks) / 1000)
    assert service.metric("retake_step_phase_seconds_total") == pytest.approx(
        service.metric("retake_step_duration_seconds_sum"))
    assert service.metric("retake_step_errors_total", kind="target_not_found") == 1
    assert service.metric("retake_refusals_total", code="INVALID_ARGUMENT") == 1
    assert session in get(service.http + "/api/sessions")


def fill_disk(service, session, room):
    """Returns a function that makes room again."""
    def limit(size):
        resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    limit(service.path(session).stat().st_size + room)
    return lambda: limit(resource.RLIM_INFINITY)


def test_on_a_full_disk_an_action_is_refused_before_it_runs(serve, site):
    service = serve()
    session = service.open(site.url)
    make_room = fill_disk(service, session, 0)
    with refused(Code.RESOURCE_EXHAUSTED, session):
        service.act(session, click(), request_id="once")
    assert not service.healthy()

    make_room()
    assert logs(service.act(session, click(), request_id="once").step) == ["click 1"]
    service.act(session, CLOSE)
    assert len(service.recorded(session).steps) == 3 and service.recorded(session).end


def test_an_action_that_ran_is_reported_and_runs_once_though_the_disk_filled(serve, site, retake):
    service = serve("--http", "127.0.0.1:0")
    session = service.open(site.url)
    make_room = fill_disk(service, session, 100)
    step = service.act(session, click(), request_id="once").step
    assert logs(step) == ["click 1"] and "[Not recorded] The action ran" in step.text and step.screenshot.data
    assert service.act(session, click(), request_id="once").step.text == step.text
    assert not service.healthy()
    with pytest.raises(HTTPError, match="503"):
        get(service.http + "/healthz")

    make_room()
    until(service.healthy)
    assert logs(service.act(session, click()).step) == ["click 2"]
    service.act(session, CLOSE)
    steps = service.recorded(session).steps
    assert [(step.index, "[Not recorded]" in step.text) for step in steps] == [
        (1, False), (2, True), (3, False), (4, False)]
    assert "has a gap: step 2" in retake("replay", service.path(session), status=2).stderr
