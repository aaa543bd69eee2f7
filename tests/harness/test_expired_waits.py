from playing import CLICK, button, only_virtual


@only_virtual
def test_a_wait_that_expires_is_reported_once_and_alike_in_a_replay(play):
    # Retake hears that a download is coming, and the browser does not say that the page has called it off.
    page = button("navigation.addEventListener('navigate', e => e.preventDefault()); link.click()")
    launch, click, later = play(page + "<a id=link href=/a.txt download></a>", CLICK, {"wait": "100ms"})
    assert click.text.count("[Still busy] Stopped waiting for a download to begin") == 1
    assert "[Still busy]" not in launch.text + later.text
