"""BrowserService.Run and Drive."""

import os
import socket
import subprocess
import sys

from serving import CLOSE, Code, Stream, click, launch, logs, refused, until
from stubs import browser

MISSING = {"click": {"target": {"selector": "#missing"}}}


def test_run_streams_each_step_and_ends_its_session(service, site):
    replies = service.run(launch(site.url), click(), click())
    assert [logs(reply.step) for reply in replies] == [["hello"], ["click 1"], ["click 2"]]
    assert service.recorded(replies[0].session_id).end.reason == "its stream ended"


def test_run_leaves_a_named_session_open(service, session):
    service.run(click(), click(), session_id=session)
    assert logs(service.act(session, click()).step) == ["click 3"]


def test_run_checks_the_whole_sequence_first(service, site):
    with refused(Code.INVALID_ARGUMENT, "action 3"):
        service.run(launch(site.url, viewport={"width": 500, "height": 400}), click(), click(600, 10))
    with refused(Code.FAILED_PRECONDITION, "action 3"):
        service.run(launch(site.url), CLOSE, click())
    with refused(Code.INVALID_ARGUMENT, "no actions"):
        service.run()
    assert site.visits == []


def test_run_goes_on_after_an_error_unless_told_to_stop(service, session):
    replies = service.run(MISSING, click(), session_id=session)
    assert [reply.step.HasField("error") for reply in replies] == [True, False]
    assert len(service.run(MISSING, click(), session_id=session, stop_at_error=True)) == 1


def test_a_refused_connection_is_an_ordinary_reply(service):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        [reply] = service.run(launch(f"http://127.0.0.1:{deaf.getsockname()[1]}/"))
    assert "ERR_CONNECTION_REFUSED" in reply.step.error.message and "[Error]" in reply.step.text


def test_drive_outlives_refusals_and_closes(service, site):
    stream = Stream(service.browser)
    assert stream.send(click()).refusal.code == Code.FAILED_PRECONDITION.value[0]
    first = stream.send(launch(site.url)).session_id
    assert stream.send(click(5000, 1)).refusal.code == Code.INVALID_ARGUMENT.value[0]
    assert "one session" in stream.send(click(), session_id="another").refusal.message
    assert logs(stream.send(click()).step) == ["click 1"]
    stream.send(CLOSE)
    assert service.recorded(first).end.reason == ""

    second = stream.send(launch(site.url)).session_id
    stream.finish()
    assert second != first and service.recorded(second).end.reason == "its stream ended"


def test_drive_adopts_a_session(service, session):
    stream = Stream(service.browser)
    assert stream.send(click(), session_id=session).step.index == 2
    stream.finish()
    with refused(Code.FAILED_PRECONDITION, "its stream ended"):
        service.act(session, click())


def test_a_stream_that_is_cancelled_mid_step_frees_its_browser(serve, site):
    service = serve("--http", "127.0.0.1:0")
    stream = Stream(service.browser)
    session = stream.send(launch(site.url)).session_id
    stream.requests.put(browser.DriveRequest(action={"navigate": {"url": site.url + "/held"}}))
    site.holding.wait()
    stream.call.cancel()
    stream.requests.put(None)

    until(lambda: service.metric("retake_sessions_open") == 0 and len(service.browsers()) <= 1)
    assert "cancelled" in service.recorded(session).end.reason


def test_a_client_that_is_killed_frees_its_session(service, site, root, tmp_path):
    script = """if True:
        import sys, grpc, serving
        stream = serving.Stream(serving.BrowserServiceStub(grpc.insecure_channel(sys.argv[1], serving.DIRECT)))
        print(stream.send(serving.launch(sys.argv[2])).session_id, flush=True)
        sys.stdin.read()"""
    with subprocess.Popen([sys.executable, "-B", "-c", script, service.address, site.url], cwd=root / "tests/service",
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                          env={**os.environ, "TMPDIR": str(tmp_path)}) as client:
        session = client.stdout.readline().strip()
        client.kill()
    assert until(lambda: service.recorded(session).end).reason.startswith("its stream")
