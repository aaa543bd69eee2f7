"""Steps wait for the timers of the libraries that schedule a page's work, and for workers that were once slow."""

import pytest

from playing import CLICK, button, only_virtual, script

LIBRARIES = "<script src=/zone.js></script><script src=/rxjs.js></script>"
# How a page waits for `ms` before it calls `then`.
WAITS = {"setTimeout": "setTimeout(then, ms)", "RxJS": "rxjs.timer(ms).subscribe(then)"}


@pytest.fixture(scope="module")
def libraries(root):
    return {"/zone.js": (root / "node_modules/zone.js/bundles/zone.umd.js").read_bytes(),
            "/rxjs.js": (root / "node_modules/rxjs/dist/bundles/rxjs.umd.js").read_bytes()}


@pytest.mark.parametrize("wait", WAITS)
def test_a_retired_poller_leaves_other_timers_awaited(play, libraries, wait):
    # Angular's zone adds a hook like this one to every call.
    page = LIBRARIES + f"""<script>
        const onScheduleTask = (next, _, to, task) => next.scheduleTask(to, task);
        const app = Zone.current.fork({{name: 'app', onScheduleTask}});
        const after = (ms, then) => app.run(() => {WAITS[wait]});
        (function poll() {{ after(100, poll) }})()</script>"""
    search = button("after(300, () => after(300, () => after(300, () => say('results'))))")
    launch, click = play(page + search, CLICK, files=libraries)
    assert "a chain of timers" in launch.text
    assert click.logs == ["results"] and "[Still busy]" not in click.text


@only_virtual
def test_an_interval_that_goes_on_prolongs_no_step(play):
    _, idle, started = play(button("setInterval(() => {}, 300)"), {"click": "300,300"}, CLICK)
    assert started.page_ms == idle.page_ms


def test_a_worker_that_answers_late_is_held_again(record):
    # The worker is blocked until a timer of the page's, which runs only once the clock has given the worker up.
    isolated = {"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp"}
    worker = """onmessage = ({data}) => {
                  Atomics.wait(data, 0, 0); setTimeout(() => postMessage('timer'), 10); Atomics.store(data, 0, 2) }"""
    page = "<p>Words</p>" + script("""
        const worker = new Worker('/worker.js'), flag = new Int32Array(new SharedArrayBuffer(4));
        worker.onmessage = ({data}) => say(data);
        worker.postMessage(flag);
        setTimeout(() => { Atomics.store(flag, 0, 1); Atomics.notify(flag, 0);
                           while (Atomics.load(flag, 0) < 2); }, 100)""")
    run = record((page, isolated), {"wait_for": {"selector": "html[data-said] p"}},
                 files={"/worker.js": (worker, isolated)})
    assert "a worker that stays busy" in run[0].text and run.logs == ["timer"]
