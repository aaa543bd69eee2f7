"""What comes from servers comes back from the tape. `play` replays it, and checks that no server is reached."""

import pytest

from playing import CLICK, button, only_virtual, script


def text_of(request):
    return f"await (await fetch({request})).text()"


def test_repeated_requests_get_their_answers_in_order(play):
    assert play(button(f"say({text_of('`/api/count`')})"), CLICK, CLICK, CLICK).logs == ["1", "2", "3"]


def test_redirects_set_cookies(play):
    page = "<form method=post action='/api/redirect?cookie=user=ada;Path=/&to=/home'><button class=big>in"
    _, click = play(page, CLICK, files={"/home": script("say(document.cookie)")})
    assert click.logs == ["user=ada"] and click.url.endswith("/home")


@pytest.mark.parametrize("request_, expected", [
    ("'/api/redirect?code=307&to=/api/echo', {method: 'POST', body: 'kept'}", "kept"),
    ("'/api/redirect?to=OTHER/api/echo?text=far'", "far"), ("'/api/packed'", "unpacked"),
    ("'/api/tagged', {headers: {'If-None-Match': '\"1\"'}}", ""), ("'/api/pieces'", "one\ntwo\nthree\n"),
    ("'/api/echo', {method: 'POST', body: new Blob(['from a blob'])}", "from a blob"),
    ("'/api/echo', {method: 'POST', body: 'x'.repeat(3e6)}", "x" * 20)],
    ids=["307", "other site", "gzip", "304", "pieces", "blob", "large"])
def test_exchanges(play, request_, expected):
    assert play(script(f"say(({text_of(request_)}).slice(0, 20))")).logs == [expected]


def test_an_abandoned_request(play):
    page = button("await fetch('/api/hold', {signal: AbortSignal.timeout(200)}).catch(error => say(error.name))")
    assert play(page, CLICK, settling={"response_wait": "1s"}).logs == ["TimeoutError"]


def test_an_event_stream(play):
    page = script("""const source = new EventSource('/api/events'); source.onmessage = event => say(event.data);
                     source.addEventListener('named', event => say(event.lastEventId, event.data))""")
    one, two = play(page).logs
    assert one == "one" and two.startswith("7 two\n")


def test_a_body_that_never_ends(play):
    page = script("""let text = '';
        for await (const piece of (await fetch('/api/pieces?endless=1')).body.pipeThrough(new TextDecoderStream()))
          if ((text += piece).endsWith('three\\n')) say(text)""")
    assert play(page).logs == ["one\ntwo\nthree\n"]


def test_a_websocket(play):
    page = button("socket.send(['text', new Uint8Array([0, 255]), 'bye'][clicks++])") + """<script>
        let clicks = 0; const socket = new WebSocket('/api/socket'); socket.binaryType = 'arraybuffer';
        socket.onmessage = ({data}) => say(typeof data == 'string' ? data : new Uint8Array(data).join());
        socket.onclose = event => say(event.code, event.reason)</script>"""
    assert [step.logs for step in play(page, CLICK, CLICK, CLICK)] == [["hello"], ["text"], ["0,255"], ["4000 done"]]


def test_a_service_worker_answers(play):
    worker = """onactivate = event => event.waitUntil(clients.claim());
                onfetch = event => {
                  if (event.request.url.endsWith('/refused')) event.respondWith(Response.error());
                  if (event.request.url.endsWith('/made')) event.respondWith(
                    fetch('/api/unique').then(reply => reply.text()).then(id => new Response('made ' + id)));
                }"""
    page = button(f"say({text_of('`/made`')})") + script("navigator.serviceWorker.register('/worker.js')")
    run = play(page, CLICK, "reload", CLICK, {"navigate": "/refused"}, files={"/worker.js": worker}, status=2)
    assert [step.logs[0][:5] for step in (run[1], run[3])] == ["made ", "made "]
    assert "/refused did not load: net::ERR_FAILED" in run[4].text


@only_virtual
def test_hints_and_beacons_reach_no_server_in_a_replay(play):
    page = "<link rel=preconnect href=OTHER><link rel=prefetch href=/api/echo>" + button(
        "navigator.sendBeacon('/api/count', 'a'); fetch('/api/unique', {keepalive: true}); location = '/next'")
    assert "/api/count" in play(page, CLICK, "reload", files={"/next": "next"}).site.visits
