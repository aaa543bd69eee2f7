"""What a page does while its client thinks, and that a replay does the same."""

import threading
import time

from serving import CLOSE, PATIENCE, click, logs, until
from website import Website


def replays(retake, service, session):
    service.act(session, CLOSE)
    return retake("replay", service.path(session), "--exact", status=None).returncode == 0


def test_a_page_keeps_its_socket_alive(retake, service):
    heard = []

    def chat(request):
        request.accept_socket()
        while heard.count(b"beat") < 2 or heard.count(b"pong") < 2:
            request.push("ping")
            heard.append(request.receive()[1])
            time.sleep(0.2)
        request.server.stopped.wait()

    page = """<script>const socket = new WebSocket('/chat'); let pings = 0;
        socket.onmessage = () => ++pings < 4 && socket.send('pong');
        setInterval(() => socket.send('beat'), 2500);
        onclick = () => say(socket.readyState, performance.now() > 5000)</script>"""
    with Website({"/": page, "/chat": chat}) as site:
        session = service.open(site.url)
        until(lambda: heard.count(b"beat") >= 2)
        step = service.act(session, click()).step
        assert logs(step) == ["1 true"] and step.pause.run_ms
        assert replays(retake, service, session)


def test_a_long_poll_is_answered_and_sent_again(retake, service):
    polls = threading.Semaphore(0)

    def poll(request):
        polls.release()
        request.server.released.wait()
        request.server.released.clear()
        request.reply("news")

    page = "<script type=module>for (;;) say(await (await fetch('/poll')).text())</script>"
    with Website({"/": page, "/poll": poll}) as site:
        session = service.open(site.url, settling={"response_wait_ms": 300})
        assert polls.acquire(timeout=PATIENCE)
        site.released.set()
        assert polls.acquire(timeout=PATIENCE)
        assert logs(service.act(session, click()).step) == ["news"]
        assert replays(retake, service, session)


def test_without_a_connection_only_the_date_moves_on(retake, service):
    page = """<script>setTimeout(() => say('timer'), 2000);
        const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = () => postMessage(Date.now())'])));
        worker.onmessage = ({data}) => say(data);
        onclick = () => { say(Date.now()); worker.postMessage('') }</script>"""
    with Website({"/": page}) as site:
        present, fixed = service.open(site.url), service.open(site.url, start_time={"seconds": 1000})
        time.sleep(3)
        asked = time.time() * 1000
        step = service.act(present, click()).step
        in_page, in_worker = map(int, logs(step))
        assert asked < in_page == in_worker < time.time() * 1000 + 1001 and not step.pause.run_ms
        assert 1_000_000 < int(logs(service.act(fixed, click()).step)[0]) < 1_001_000
        assert replays(retake, service, present)
