import pytest

from playing import CLICK, button, script


@pytest.mark.parametrize("page", [button("for (;;);"), button("for (;;) await 0"),
                                  button("setTimeout(() => { for (;;); }, 100)"), "<script>for (;;);</script>"])
def test_a_script_that_never_ends_closes_the_session(play, retake, page):
    run = play(page, CLICK, status=2, replays=False, unresponsive_timeout="3s")
    assert "[Error] the page did not respond for 3s" in run[-1].text and run[-1].fields["error"]["session_closed"]
    assert "unfinished" not in retake("inspect", "run.retake").stdout


def test_a_crash_closes_the_session(play):
    run = play(button("for (const all = [];;) all.push(new Array(1e7).fill(0.5))"), CLICK, status=2, replays=False,
               unresponsive_timeout="2m", step_timeout="2m")
    assert "[Error] the page crashed" in run[-1].text


@pytest.mark.parametrize("url, cause", [("http://127.0.0.1:2/", "ERR_CONNECTION_REFUSED"),
                                        ("/api/drop", "ERR_EMPTY_RESPONSE"), ("/api/hold", "ERR_TIMED_OUT")])
def test_a_page_that_does_not_load_leaves_the_session_open(play, url, cause):
    run = play(script("say('here')"), {"navigate": url, "settling": {"document_wait": "2s"}}, {"navigate": "/"},
               status=2)
    assert f"did not load: net::{cause}" in run[1].text
    assert run[2].logs == ["here"]


def test_an_error_page_is_a_page(play):
    _, missing, empty = play("", {"navigate": "/missing"}, {"navigate": "/api/status?code=500"})
    assert "failed: 404" in missing.text and "failed: 500" in empty.text


def test_a_missing_target_changes_nothing(play):
    launch, click = play("<button hidden>Buy</button>", {"click": {"text": "Buy"}}, status=2)
    assert click.fields["error"]["kind"] == "ERROR_KIND_TARGET_NOT_FOUND" and click.picture == launch.picture
