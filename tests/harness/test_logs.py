import pytest

from playing import CLICK, button, script


def test_levels_and_objects(play):
    _, click = play(button("""
        console.debug('fine'); console.info('note'); console.warn('careful'); console.error('bad');
        console.log('%s is %d', 'size', 3); console.log({list: [1, {deep: true}], map: new Map([['a', 1]])});
        const loop = {}; loop.self = loop; console.log(loop, null, undefined, 10n, go)"""), CLICK)
    for line in ["[debug] fine", "[info] note", "[warning] careful", "[error] bad", "size is 3"]:
        assert f"\n{line}\n" in click.text
    assert "list: [1, {deep: true}]" in click.logs[5]
    assert "null undefined 10n" in click.logs[6]


def test_errors_have_their_place(play):
    launch, = play("<script src=/app.js></script>",
                   files={"/app.js": "Promise.reject(new RangeError('no'));\nfunction boom() { null.x }\nboom()"})
    assert "[Page Error] TypeError: Cannot read properties of null" in launch.text
    assert "at boom (http://127.0.0.1" in launch.text and "/app.js:2:" in launch.text
    assert "[Page Error] RangeError: no (unhandled rejection)" in launch.text


def test_failed_requests(play):
    launch, = play("<img src=/gone.png>" + script("""
        await fetch('/api/status?code=503'); await fetch('/api/drop').catch(() => say('dropped'))"""))
    assert "/gone.png failed: 404" in launch.text
    assert "code=503 failed: 503" in launch.text
    assert "/api/drop failed: net::ERR_" in launch.text and "dropped" in launch.logs


def test_a_quiet_page_says_so(play):
    assert play("<p>Nothing here has a favicon")[0].text.endswith("(No new logs)\n")


def test_a_flood_keeps_its_ends_and_its_errors(play):
    _, click = play(button("for (let i = 0; i < 5000; i++) i == 2500 ? console.error('lost') : console.log(i)"), CLICK)
    assert len(click.text) < 8000
    assert {"0", "lost", "4999"} <= set(click.logs)
    assert len(click.logs) + click.fields["dropped_logs"] == 5000


def test_odd_text(play):
    launch, = play(script(r"console.log('a\ud800b\0c'); console.log('x'.repeat(3e6)); console.log('after')"))
    assert launch.logs[0].startswith("a\ufffdb") and launch.logs[2] == "after"
    assert len(launch.text) < 8000


@pytest.mark.parametrize("frame", ["src=/inner", "src=OTHER/inner", "sandbox=allow-scripts src=/inner",
                                   "srcdoc='<script>console.log(`inside`)</script>'"])
def test_frames_log(play, frame):
    assert play(f"<iframe {frame}></iframe>", files={"/inner": script("say('inside')")}).logs == ["inside"]


def test_a_line_just_before_leaving_is_kept(play):
    _, click = play(button("say('leaving'); location = 'OTHER/next'"), CLICK, files={"/next": script("say('here')")})
    assert click.logs == ["leaving", "here"]


def test_workers_log(play):
    launch, = play(script("new Worker('/worker.js')"), files={"/worker.js": "console.warn('working'); nothing()"})
    assert "[warning] working" in launch.text
    assert launch.text.count("[Page Error] ReferenceError: nothing is not defined") == 1


def test_a_blocked_script_is_reported(play):
    page = ("<script src=OTHER/app.js></script>", {"Content-Security-Policy": "script-src 'unsafe-inline'"})
    assert "Content Security Policy" in play(page)[0].text
