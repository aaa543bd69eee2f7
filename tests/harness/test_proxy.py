"""The proxy keeps the browser's own protections, speaks TLS and HTTP/2, and serves no other program."""

import json
import socket
import subprocess

import psutil
import pytest

from playing import CLICK, Run, button, script
from website import Website

TRY = "const attempt = url => fetch(url).then(() => 'reached', () => 'stopped');"


def certificate_for(folder, name):
    pem = folder / "site.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                    "-subj", "/CN=127.0.0.1", "-addext", f"subjectAltName={name}", "-keyout", pem, "-out", pem],
                   check=True, capture_output=True)
    return pem


def test_streams_and_sockets_over_tls(record, replay, tmp_path):
    pem = certificate_for(tmp_path, "IP:127.0.0.1")
    page = script("""const heard = source => new Promise(done => source.onmessage = event => done(event.data));
        say(...await Promise.all([new EventSource('/api/events'), new WebSocket('/api/socket')].map(heard)));
        document.cookie = 'a=1'; document.cookie = 'b=2';
        const reply = await fetch('/api/header?name=Cookie');
        say(reply.statusText, await reply.text())""")
    run = record(page, certificate=pem, env={"SSL_CERT_FILE": str(pem)})
    assert run.logs == ["one hello", "OK a=1; b=2"] == replay("--exact").logs


def test_more_than_six_streams_stay_open_to_one_secure_host(record, tmp_path):
    page = script("""const opened = () => new Promise(done => new EventSource('/api/events').onopen = done);
        say((await Promise.all(Array.from({length: 8}, opened))).length)""")
    pem = certificate_for(tmp_path, "IP:127.0.0.1")
    assert record(page, certificate=pem, ignore_certificate_errors=True, settling={"quiet": "100ms"}).logs == ["8"]


def test_a_trusted_certificate_that_has_the_host_only_as_its_common_name_is_refused(record, tmp_path):
    pem = certificate_for(tmp_path, "email:ada@other.test")
    run = record("", certificate=pem, env={"SSL_CERT_FILE": str(pem)}, status=2)
    assert "ERR_CERT_COMMON_NAME_INVALID" in run[0].text and not run.site.visits


def test_a_socket_answers_a_challenge(record):
    def guarded(request):
        if request.headers.get("Authorization") == "Basic YWRhOm9wZW4=":
            return request.socket()
        request.reply("", 401, {"WWW-Authenticate": "Basic realm=chat"})

    page = script("new WebSocket(`ws://ada:open@${location.host}/chat`).onmessage = event => say(event.data)")
    assert record(page, files={"/chat": guarded}).logs == ["hello"]


def test_a_socket_that_is_closed_too_early_fails(record, replay):
    page = script("const socket = new WebSocket('/api/socket'); socket.onclose = e => say(e.code); socket.close()")
    run = record(page)
    assert run.logs == [f"WebSocket ws{run.site.url[4:]}/api/socket failed", "1006"] == replay("--exact").logs


def test_a_huge_header_and_a_slow_picture_in_a_frame(record, replay):
    def slow(request):
        request.begin(200, {"Content-Type": "image/svg+xml"})
        request.wfile.write(b'<svg xmlns="http://www.w3.org/2000/svg">')
        request.server.stopped.wait(0.4)
        request.wfile.write(b"<script>console.log('drawn')</script></svg>")

    page = "<iframe src=/slow></iframe>" + script(
        "say((await fetch('/api/echo', {headers: {long: 'a'.repeat(70000)}})).status)")
    assert {"431", "drawn"} <= set(record(page, files={"/slow": slow}).logs)
    replay("--exact")


def test_a_secret_that_is_cut_between_two_pieces_stays_off_the_tape(record, tmp_path):
    def echo_in_pieces(request):
        request.begin(200, {})
        request.wfile.write(b"was " + request.body[:6])
        request.server.stopped.wait(0.3)
        request.wfile.write(request.body[6:] + b" right?")

    page = "<input type=password id=word>" + button("fetch('/cut', {method: 'POST', body: word.value})")
    fill = {"fill": {"selector": "#word", "value": "zebra!quartz"}}
    record(page, fill, {"click": "#go"}, files={"/cut": echo_in_pieces})
    assert not [part for part in (b"zebra!", b"quartz") if part in (tmp_path / "run.retake").read_bytes()]


def test_a_failed_request_shows_the_answer(record):
    def locked(request):
        request.reply('{"error":\n  "stock is locked"}', 500)

    run = record(script("fetch('/order')"), files={"/order": locked})
    assert '/order failed: 500 Internal Server Error\n    {"error": "stock is locked"}' in run[0].text


@pytest.fixture
def visit_public(retake, tmp_path):
    """Records a page at an address that is declared public. LOCAL in it is a service on loopback."""
    def run(page, *steps, **settings):
        with Website({"/": script("say(await (await fetch('/api/echo?text=own')).text())")}) as local:
            with Website({"/": page.replace("LOCAL", local.url)}) as public:
                (tmp_path / "flow.json").write_text(json.dumps({"steps": [{"launch": public.url}, *steps], **settings}))
                declared = f"--browser-flag=--ip-address-space-overrides=127.0.0.1:{public.server_port}=public"
                done = retake("record", "flow.json", "-o", "run.retake", "--json", declared)
                return Run(json.loads(done.stdout), local)

    return run


def test_a_public_page_does_not_reach_loopback(visit_public):
    page = button("location = 'LOCAL'") + "<img src=LOCAL/api/count referrerpolicy=no-referrer>" + script(TRY + """
        const blank = document.body.appendChild(document.createElement('iframe')).contentWindow;
        document.body.append(Object.assign(document.createElement('iframe'), {src: 'LOCAL/api/count'}));
        const worker = new Worker(URL.createObjectURL(new Blob([`fetch('LOCAL/api/count', {mode: 'no-cors',
            referrerPolicy: 'no-referrer'}).then(() => postMessage('reached'), () => postMessage('stopped'))`])));
        const socket = new WebSocket('LOCAL/api/socket');
        navigator.sendBeacon('LOCAL/api/count');
        say('tried', ...await Promise.all([attempt('/api/echo'), attempt('LOCAL/api/count'),
            attempt('/api/redirect?to=LOCAL/api/count'), blank.fetch('LOCAL/api/count').catch(() => 'stopped'),
            new Promise(done => worker.onmessage = event => done(event.data)),
            new Promise(done => { socket.onopen = () => done('reached'); socket.onerror = () => done('stopped') })
        ]))""")
    launch, click = run = visit_public(page, CLICK)
    assert "tried reached stopped stopped stopped stopped stopped" in launch.logs
    assert "only with the permission local-network-access" in launch.text
    assert click.logs == ["own"] and run.site.visits == ["/", "/api/echo"]


def test_a_permission_lets_it(visit_public):
    page = script(TRY + "say(await attempt('LOCAL/api/count'))")
    assert visit_public(page, permissions=["local-network-access"]).logs == ["reached"]


def test_the_proxy_serves_no_other_program(program, tmp_path):
    with Website({"/": script("fetch('/api/hold')")}) as site:
        (tmp_path / "flow.json").write_text(json.dumps({"steps": [{"launch": site.url}]}))
        with subprocess.Popen([program, "record", "flow.json", "-o", "run.retake"], cwd=tmp_path) as recording:
            while "/api/hold" not in site.visits:
                assert not site.stopped.wait(0.01) and recording.poll() is None
            [address] = [each.laddr for each in psutil.Process(recording.pid).connections() if each.status == "LISTEN"]
            with socket.create_connection(address) as stranger:
                stranger.sendall(f"GET {site.url}/api/count HTTP/1.1\r\nHost: {site.url[7:]}\r\n"
                                 "x-retake-ticket: guessed\r\n\r\n".encode())
                answer = stranger.recv(99)
            site.released.set()
    assert address.ip == "127.0.0.1" and answer.startswith(b"HTTP/1.1 403") and "/api/count" not in site.visits
