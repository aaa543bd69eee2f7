"""A step ends when the page has its whole answer, and says what was left open or came and went."""

import itertools
import time

import pytest

from playing import CLICK, button, only_virtual, script

READ = button("""const response = await fetch('/answer', {method: 'POST'});
                 for await (const piece of response.body.pipeThrough(new TextDecoderStream)) say(piece)""")
TOAST = "<style>@keyframes bar { to { width: 0 } }</style>" + button("""
    const toast = document.body.appendChild(document.createElement('div'));
    toast.innerHTML = '<b>Saving</b> failed<hr style="width: 99px; animation: bar 2s">';
    toast.onanimationend = () => toast.remove()""")


def test_a_response_that_streams_holds_its_step(play):
    def answer(request):
        request.begin(200, {"Content-Type": "text/x-component"})
        request.wfile.write(b"loading")
        time.sleep(1.2)
        request.wfile.write(b"finished")

    _, step = play(READ, CLICK, files={"/answer": answer})
    assert "".join(step.logs) == "loadingfinished" and "Still busy" not in step.text


def test_a_step_says_that_a_response_is_still_streaming(play):
    _, step, later = play(READ.replace("/answer", "/api/pieces?endless=1"),
                          {**CLICK, "settling": {"response_wait": "1s"}}, {"press": "a"})
    assert "/api/pieces?endless=1 is still streaming" in step.text and "Still busy" not in later.text


def test_a_reply_is_waited_for_after_an_acknowledgement(play):
    def chat(request):
        request.accept_socket()
        request.receive()
        request.push("got it")
        time.sleep(0.3)
        request.push("reply")
        request.server.stopped.wait()

    page = button("socket.send('hi')") + script(
        "window.socket = new WebSocket('/chat'); socket.onmessage = event => say(event.data)")
    _, step = play(page, {**CLICK, "settling": {"quiet": "1500ms"}}, files={"/chat": chat})
    assert step.logs == ["got it", "reply"]


@only_virtual
def test_a_feed_keeps_no_step_going(play):
    def feed(request):
        request.accept_socket()
        for price in itertools.takewhile(lambda _: not request.server.stopped.wait(0.005), itertools.count()):
            request.push(str(price))

    page = "<p id=out></p>" + script("""let next = 0;
        const socket = new WebSocket('/feed');
        socket.onopen = () => socket.send('subscribe');
        socket.onmessage = ({data}) => { out.textContent = data; if (+data !== next++) say('lost') };
        onclick = () => say(next > 0)""")
    launch, *clicks = run = play(page, CLICK, CLICK, files={"/feed": feed})
    assert "/feed keeps sending messages" in launch.text
    assert run.logs == ["true", "true"] and all(step.page_ms < 600 for step in clicks)


@only_virtual
def test_requests_with_other_queries_are_not_retired(play):
    page = button("""for (let n = 0; n < 40; n++) {
        await new Promise(done => requestAnimationFrame(done));
        await new Promise(done => document.body.animate([], 100).onfinish = done);
        await fetch('/api/echo?text=' + n) }""")
    assert "repeated requests" not in play(page, CLICK)[1].text


@pytest.mark.parametrize("page, quotes", [
    (TOAST, ['"Saving failed"']),
    ("<p role=alert id=note hidden>Copied</p>" +
     button("note.hidden = false; setTimeout(() => note.hidden = true, 450)"),
     ['"Copied"']),
    ("<p id=note></p>" + button("note.textContent = 'Saving'; setTimeout(() => note.textContent = 'Saved', 450)"), []),
    ("<p role=alert id=note>Old news</p>" + button("setTimeout(() => note.remove(), 450)"), []),
    ("<p id=note></p>" + button("note.textContent = 'Flicker'; setTimeout(() => note.remove(), 50)"), []),
], ids=["toast", "unhidden", "rewritten", "was-pictured", "flicker"])
@only_virtual
def test_what_comes_and_goes_is_quoted(play, page, quotes):
    lines = play(page, CLICK)[1].text.splitlines()
    assert [line.removeprefix("[Shown briefly] ") for line in lines if "Shown briefly" in line] == quotes


def test_a_view_transition_between_pages_ends_on_the_next(play):
    style = "<style>@view-transition { navigation: auto }</style>"
    run = play(style + "<a class=big href=/next>next</a>", CLICK, CLICK,
               files={"/next": style + button("say('alive')")})
    assert run.logs == ["alive"]


@only_virtual
def test_a_blob_that_cannot_be_shown_in_its_tab_is_a_download(play):
    page = button("open(URL.createObjectURL(new Blob(['%PDF-1.4'], {type: 'application/pdf'})))")
    _, step, later = play(page + script("onkeydown = () => say('alive')"), CLICK, {"press": "a"})
    assert 'download "download.pdf"' in step.text and later.logs == ["alive"]


def test_a_service_worker_may_ask_the_page_for_its_answer(play):
    worker = """oninstall = () => skipWaiting(); onactivate = event => event.waitUntil(clients.claim());
        addEventListener('fetch', event => event.request.url.endsWith('/mock') && event.respondWith(
          clients.get(event.clientId).then(client => new Promise(done => {
            const {port1, port2} = new MessageChannel;
            port1.onmessage = ({data}) => done(new Response(data));
            client.postMessage('', [port2]) }))))"""
    page = button("say(await (await fetch('/mock')).text())") + script("""navigator.serviceWorker.register('/sw.js');
        navigator.serviceWorker.onmessage = event => setTimeout(() => event.ports[0].postMessage('mocked'), 1200);
        if (navigator.serviceWorker.controller) go.click()""")
    assert [step.logs for step in play(page, CLICK, "reload", files={"/sw.js": worker})] == [[], ["mocked"], ["mocked"]]
