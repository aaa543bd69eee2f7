"""What a page sends is compared with the tape, in a replay and in a check."""

import json

import pytest

from playing import CLICK, button
from website import Website

PAGE = button("pay()") + "<script>const socket = new WebSocket('/api/socket')</script><script src=/app.js></script>"


def paying(*calls):
    return "const post = (url, body) => fetch(url, {method: 'POST', body}); pay = () => {%s}" % "; ".join(calls)


POST = "post('/api/unique/7', '{\"amount\":10}')"
SEND = "socket.send('order 10')"
TRACK = "post('/api/count', Date.now())"
CHANGES = {
    "body": ([POST.replace("10", "1000"), SEND], 'sent {"amount":1000}, and the tape has {"amount":10}'),
    "path": ([POST.replace("7", "8"), SEND], "/api/unique/8 is not on the tape, where the nearest is"),
    "twice": ([POST, POST, SEND], "was sent more often than the tape has it"),
    "never": ([SEND], "/api/unique/7 is on the tape, and was not sent"),
    "message": ([POST, SEND.replace("10", "99")], "sent order 99, and the tape has order 10"),
    "no message": ([POST], "sent nothing, and the tape has order 10"),
}


def test_another_write_is_a_difference_in_a_replay(record, replay):
    site = record(PAGE, CLICK, files={"/app.js": paying(POST, SEND)}).site
    replay("--live-match", "*.js")
    for calls, words in CHANGES.values():
        site.files["/app.js"] = paying(*calls)
        _, click = replay("--live-match", "*.js", status=1)
        assert click.aspects == ["NETWORK"] and words in click.result["differences"][0]["summary"]


def test_patterns_excuse_writes_in_a_replay(record, replay):
    site = record(PAGE, CLICK, files={"/app.js": paying(POST, SEND, TRACK)}).site
    site.files["/app.js"] = paying(POST, SEND.replace("10", "99"), TRACK + "; post('/api/count/new').catch(() => {})",
                                   TRACK.replace("Date.now()", "1"))
    replay("--live-match", "*.js", "--ignore-write", "/api/count*", status=1)
    replay("--live-match", "*.js", "--ignore-write", "/api/count*", "--ignore-write", "order *")


@pytest.fixture
def taped(retake, tmp_path):
    with Website({"/": PAGE, "/app.js": paying(POST, SEND)}) as site:
        (tmp_path / "pay.yaml").write_text(json.dumps({
            "base_url": site.url, "tape": ["/api/*"], "ignore_writes": ["/api/count"],
            "steps": [{"launch": "/"}, CLICK]}))
        retake("check", "pay.yaml", status=1)
        retake("approve")
        yield site


def test_another_write_fails_a_check_and_cannot_be_approved(retake, taped):
    for calls, words in CHANGES.values():
        taped.files["/app.js"] = paying(*calls)
        assert words in retake("check", "pay.yaml", status=1).stdout
    assert "--live" in retake("approve", status=2).stderr
    taped.files["/app.js"] = paying(POST, SEND, TRACK + ".catch(() => {})")
    retake("check", "pay.yaml")
