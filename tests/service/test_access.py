"""Who may reach the service, and what its browsers may reach."""

import ssl
import stat
import subprocess
from urllib.error import HTTPError
from urllib.parse import quote

import grpc
import pytest

from pages import Site
from serving import DIRECT, Code, Stream, get, launch, logs, refused
from stubs import replay

TOKEN = {"RETAKE_TOKEN": "open-sesame\n"}
BEARER = [("authorization", "Bearer open-sesame")]


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=test "
                   "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem".split(),
                   cwd=folder, check=True, capture_output=True)
    return folder / "cert.pem"


def tls(certificate):
    return ["--tls-cert", certificate, "--tls-key", certificate.with_name("key.pem")]


def test_an_outside_address_needs_both_tls_and_a_token(retake, certificate):
    for arguments, env in [([], {}), ([], TOKEN), (tls(certificate), {})]:
        assert "--insecure" in retake("serve", "--listen", "0.0.0.0:0", *arguments, env=env, status=2).stderr
    assert "--insecure" in retake("serve", "--listen", "0", "--http", "0.0.0.0:0", status=2).stderr


def test_the_insecure_flag_allows_an_outside_address(serve):
    service = serve("--insecure", listen="0.0.0.0:0", env=TOKEN)
    assert service.address.startswith("0.0.0.0:") and service.healthy()


def test_tls_and_the_token_guard_every_call_and_route(serve, site, certificate):
    service = serve(*tls(certificate), "--http", "127.0.0.1:0", listen="0.0.0.0:0", env=TOKEN)
    with refused(Code.UNAVAILABLE):
        service.healthy()
    service.channel.close()
    service.connect(grpc.secure_channel(service.address.replace("0.0.0.0", "127.0.0.1"),
                                        grpc.ssl_channel_credentials(certificate.read_bytes()), DIRECT))
    assert service.healthy()

    stream = Stream(service.browser)
    calls = [lambda: service.open(site.url), lambda: service.run(launch(site.url)),
             lambda: stream.send(launch(site.url)),
             lambda: service.act("", launch(site.url), metadata=[("authorization", "Bearer open-sesamf")]),
             lambda: service.replay.ListTranscripts(replay.ListTranscriptsRequest()),
             lambda: list(service.replay.FetchTranscript(replay.FetchTranscriptRequest())),
             lambda: list(service.replay.ReadBlob(replay.ReadBlobRequest())),
             lambda: list(service.replay.Replay(replay.ReplayRequest())),
             lambda: service.replay.TakeOver(replay.TakeOverRequest()),
             lambda: service.replay.CompareImages(replay.CompareImagesRequest())]
    for call in calls:
        with refused(Code.UNAUTHENTICATED):
            call()
    stream.requests.put(None)
    assert site.visits == []
    assert logs(service.act("", launch(site.url), metadata=BEARER).step) == ["hello"]

    context = ssl.create_default_context(cafile=certificate)
    assert get(service.http + "/healthz", context=context) == "ok\n"
    with pytest.raises(HTTPError, match="401"):
        get(service.http + "/metrics", context=context)
    assert "retake_sessions_open 1" in get(service.http + "/metrics", dict(BEARER), context)


def test_an_address_is_never_shared(serve, service, retake, tmp_path):
    socket = tmp_path / "s"
    first = serve(listen=f"unix:{socket}")
    assert stat.S_IMODE(socket.stat().st_mode) & 0o077 == 0
    for address in [first.address, service.address, service.address.replace("127.0.0.1", "localhost")]:
        [line] = retake("serve", "--listen", address, status=2).stderr.splitlines()
        assert line.endswith("Address already in use")
    assert first.healthy()

    first.process.kill()
    first.process.wait()
    assert serve(listen=f"unix:{socket}").healthy()


@pytest.mark.parametrize("arguments, cause", [
    (["--listen", "nonsense"], "HOST:PORT"), (["--listen", "127.0.0.1:70000"], "HOST:PORT"),
    (["--listen", "unix:" + "x" * 200], "at most 107 bytes"), (["--listen", "unix:no/folder"], "No such file"),
    (["--listen", "unix:plain"], "not a socket"), (["--dir", "plain/below"], "plain"),
    (["--max-sessions", "0"], "at least 1"), (["--idle-timeout", "0"], "more than 0"),
    (["--tls-cert", "plain"], "go together"), (["--listen", "0", "--tls-cert", "plain", "--tls-key", "plain"], "PEM"),
    (["--token", "two words"], "no spaces"), (["--allow-host", "http://localhost"], "no scheme"),
    (["--browser", "./missing"], "missing")])
def test_a_bad_option_gets_one_line(retake, tmp_path, arguments, cause):
    (tmp_path / "plain").write_text("kept")
    [line] = retake("serve", *arguments, status=2).stderr.splitlines()
    assert cause in line and (tmp_path / "plain").read_text() == "kept"


def test_local_schemes_need_the_flag(serve, service, tmp_path):
    page = tmp_path / "page.html"
    page.write_text("<script>console.log('local')</script>")
    before = set(service.folder.iterdir())
    for url in [page.as_uri(), "FILE" + page.as_uri()[4:], " " + page.as_uri(), "view-source:" + page.as_uri()]:
        with refused(Code.PERMISSION_DENIED):
            service.open(url)
    assert set(service.folder.iterdir()) == before
    assert logs(serve("--allow-local-schemes").run(launch(page.as_uri()))[0].step) == ["local"]


def test_the_list_of_hosts_holds_for_all_that_a_page_loads(serve, service, site):
    held = serve("--allow-host", "127.0.0.1")
    with Site() as other:
        host = f"localhost:{other.server_port}"
        page = site.url + "/page?html=" + quote(f"""
            <img src=http://{host}/image><iframe src=http://{host}/frame></iframe>
            <script>new WebSocket('ws://{host}/socket');
            new Worker(URL.createObjectURL(new Blob(["fetch('http://{host}/worker').catch(() => 0)"])))</script>""")
        redirect = f"{site.url}/redirect?to=http://{host}/redirected"

        with refused(Code.PERMISSION_DENIED, "localhost"):
            held.open(f"http://{host}/")
        loaded, redirected = held.run(launch(page), launch(redirect))
        assert not loaded.step.HasField("error") and redirected.step.HasField("error")
        assert other.visits == []

        service.run(launch(page), launch(redirect))
        assert set(other.visits) >= {"/image", "/frame", "/socket", "/worker", "/redirected"}
