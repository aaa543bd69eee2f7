"""What callers in other languages install or copy."""

import json
import os
import shutil
import subprocess
import sys
import textwrap

import psutil
import pytest

from serving import Recorded, alive, png_size, until


@pytest.fixture(scope="module")
def installed(root, tmp_path_factory):
    """The folder into which pip has installed the Python client."""
    folder = tmp_path_factory.mktemp("python")
    for part in ["clients/python", "proto"]:  # pip leaves its build files in the source.
        shutil.copytree(root / part, folder / part)
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps",
                    "--no-build-isolation", "--target", folder / "installed", folder / "clients/python"], check=True)
    return folder / "installed"


@pytest.fixture
def python(installed, program, site, tmp_path):
    """Starts a script that has `retake` imported and the site's address in `url`."""
    def start(script, **env):
        return subprocess.Popen([sys.executable, "-c", f"import retake\nurl = {site.url!r}\n{textwrap.dedent(script)}"],
                                env={**os.environ, "PYTHONPATH": str(installed), "RETAKE": str(program), **env},
                                cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    return start


def lines(process):
    output, _ = process.communicate(timeout=120)
    assert process.returncode == 0
    return output.splitlines()


def test_python_starts_a_private_service(python, tmp_path):
    assert lines(python("""
        with retake.launch(url, viewport=(800, 600)) as page:
            step = page.click(450, 300)
            print(step.logs[0].text, step.screenshot.width)
            page.click(selector="input")
            print(page.type("abc\\n").logs[0].text)
            try:
                page.click(text="Nowhere")
            except retake.StepFailed as failure:
                print(failure.step.index)
            try:
                page.click(900, 1)
            except retake.Refused as refusal:
                print(refusal.code.name)
        page.close()""")) == ["click 1 800", "typed abc", "5", "INVALID_ARGUMENT"]
    [transcript] = (tmp_path / "retake-transcripts").iterdir()
    assert len(Recorded(transcript.read_bytes()).steps) == 6


def test_a_private_service_ends_when_python_is_killed(python, tmp_path):
    with python("page = retake.launch(url); print(flush=True); input()", TMPDIR=str(tmp_path)) as script:
        script.stdout.readline()
        started = psutil.Process(script.pid).children(recursive=True)
        script.kill()
    assert started and until(lambda: not alive(started))
    assert Recorded(next((tmp_path / "retake-transcripts").iterdir()).read_bytes()).end


def test_python_uses_a_named_service_for_a_model_and_takes_over(python, serve, tmp_path):
    service = serve(env={"RETAKE_TOKEN": "secret"})
    assert lines(python("""
        with retake.Client(picture={"format": "PICTURE_FORMAT_JPEG"}) as client:
            with client.page() as page:
                page.call_tool("read_file", {"path": "a"})
                print(page.call_tool("browser_action", {"action": "launch", "url": url}).screenshot.mime_type)
                page.call_tool("browser_action", '<browser_action action="click" coordinate="450,300"/>')
            print([step.outcome for step in client.replay(page.session_id).steps])
            print(len(client.fetch(page.session_id)) > 0)
            with client.take_over(page.session_id, step=2) as again:
                print(again.click(450, 300).logs[0].text)
        """, RETAKE_ADDRESS=service.address, RETAKE_TOKEN="secret")) == ["image/jpeg", "[1, 1, 1]", "True", "click 2"]
    assert len(list(service.folder.iterdir())) == 3 and list(tmp_path.iterdir()) == []


def test_python_says_why_no_service_starts(python):
    script = """
        try:
            retake.launch(url)
        except retake.RetakeError as error:
            print(error)"""
    assert "Put retake on PATH" in lines(python(script, RETAKE="./missing"))[0]
    assert "no-such-browser" in lines(python(script, RETAKE_BROWSER="./no-such-browser"))[0]


def test_the_node_example(root, service, site, tmp_path):
    said = subprocess.check_output(["node", root / "clients/node/example.mjs", service.address, site.url], cwd=tmp_path)
    assert b"click 1" in said and png_size((tmp_path / "click.png").read_bytes()) == (1024, 720)


def test_the_go_example(root, service, site, tmp_path):
    sources = tmp_path / "src"
    sources.mkdir()
    for plugin, files in [("go", "*.proto"), ("go-grpc", "*_service.proto")]:
        subprocess.run(["protoc", "-I", root / "proto", f"--{plugin}_out={sources}",
                        *(root / "proto/retake/v1").glob(files)], check=True)
    # Debian's Go libraries lie on a GOPATH.
    debian = {"GO111MODULE": "off", "GOPATH": f"{tmp_path}:/usr/share/gocode", "CGO_ENABLED": "0"}
    said = subprocess.check_output(["go", "run", root / "clients/go/example.go", service.address, site.url],
                                   cwd=tmp_path, env={**os.environ, **debian})
    assert b"click 1" in said and png_size((tmp_path / "click.png").read_bytes()) == (1024, 720)


def test_java_gets_a_class_for_each_message(root, tmp_path):
    subprocess.run(["protoc", "-I", root / "proto", f"--java_out={tmp_path}", *(root / "proto").rglob("*.proto")],
                   check=True)
    assert "public final class Step " in (tmp_path / "retake/v1/Step.java").read_text()


@pytest.mark.skipif(not shutil.which("grpcurl"), reason="grpcurl is not on PATH, and Debian 12 has no package of it")
def test_the_grpcurl_example_and_a_health_check(root, service, site):
    health = subprocess.check_output(["grpcurl", "-plaintext", service.address, "grpc.health.v1.Health/Check"])
    assert json.loads(health) == {"status": "SERVING"}
    said = subprocess.check_output([root / "clients/grpcurl/example.sh", service.address, site.url], text=True)
    assert "click 1" in said and '"blobId"' in said.replace("blob_id", "blobId") and '"data"' not in said


def test_reflection_lists_the_services(service):
    list_services = b"\x3a\x00"
    ask = service.channel.stream_stream("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo")
    [reply] = ask(iter([list_services]))
    assert b"retake.v1.BrowserService" in reply and b"retake.v1.ReplayService" in reply


def test_python_reads_the_page_and_asks_the_run(python, tmp_path):
    (tmp_path / "note.txt").write_text("noted")
    assert lines(python("""
        with retake.launch(url, outlines=True) as page:
            print(page.step.outline.splitlines()[0])
            page.fill("Ada", ref="e1")
            print(page.outline(search="ada").strip(), page.evaluate("field => [field.value]", role="textbox"))
            page.evaluate("document.body.innerHTML += '<input type=file><a href=data:,saved download=a.txt>Get</a>'")
            page.upload("note.txt", selector="[type=file]")
            print(page.evaluate("field => field.files[0].text()", selector="[type=file]"))
            print(page.read_download(page.click(role="link", name="Get").downloads[0]), len(page.tab().tabs))
            print(page.request(1).splitlines()[1].split()[0])
            ask = page.client.inspect
            print(ask(page.session_id, 2, evaluate="document.links.length").text.strip(),
                  ask(page.session_id, 2, outline={"search": "textbox"}).text.strip())""")) == [
        "- textbox [ref=e1]", "- textbox [ref=e1]: Ada ['Ada']", "noted", "b'saved' 1", "GET",
        "0 - textbox [ref=e1]: Ada"]
    assert len(list((tmp_path / "retake-transcripts").iterdir())) == 1
