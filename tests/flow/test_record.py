import json
import sys

import pytest

PAGE = """<input id=text oninput="console.log('length ' + value.length, value)">
<input id=file type=file onchange="files[0].text().then(text => console.log(files[0].name, text))">
<script>console.log(`${innerWidth} ${document.cookie} ${localStorage.theme} ${new Date().toISOString()}`)</script>"""


@pytest.fixture
def record(retake, tmp_path):
    """Records a flow that lies, with its site, in a folder other than the working one."""
    (tmp_path / "flows/site").mkdir(parents=True)
    (tmp_path / "flows/site/index.html").write_text(PAGE)

    def run(flow, *arguments, **options):
        (tmp_path / "flows/flow.yaml").write_text(flow)
        return retake("record", "flows/flow.yaml", "-o", "run.retake", *arguments, **options)

    return run


def texts(done):
    return [step["step"]["text"] for step in json.loads(done.stdout)["steps"]]


def test_settings_and_files_come_from_beside_the_flow(record, tmp_path):
    (tmp_path / "flows/note.txt").write_text("dear reader")
    (tmp_path / "flows/state.json").write_text(json.dumps({
        "cookies": [{"name": "user", "value": "ada", "domain": "retake.localhost", "path": "/", "expires": -1,
                     "httpOnly": False, "secure": False, "sameSite": "Lax"}],
        "origins": [{"origin": "http://retake.localhost", "localStorage": [{"name": "theme", "value": "dusk"}]}]}))
    launch, upload, _ = texts(record("""
serve: site
viewport: 640x480
time: 2031-02-03 04:05
storage_state: state.json
steps:
  - launch: index.html
  - upload: {selector: "#file", files: note.txt}
""", "--json"))
    assert "640 user=ada dusk 2031-02-03T04:05:00" in launch
    assert "note.txt dear reader" in upload


def test_a_secret_is_typed_and_not_kept(record, tmp_path):
    flow = "serve: site\nsteps:\n  - launch: /\n  - fill: {selector: '#text', env: FLOW_PASSWORD}\n"
    assert "flow.yaml:4: the environment variable FLOW_PASSWORD is not set" in record(flow, status=2).stderr
    assert not (tmp_path / "run.retake").exists()

    done = record(flow, "--json", env={"FLOW_PASSWORD": "open-sesame"})
    assert "length 11" in texts(done)[1]
    assert "open-sesame" not in done.stdout
    assert b"open-sesame" not in (tmp_path / "run.retake").read_bytes()


def test_a_failed_step_is_recorded_and_the_flow_goes_on(record, retake, tmp_path):
    done = record("serve: site\nsteps:\n  - launch: /\n  - click: '#absent'\n  - reload\n", status=2)
    assert done.stderr.startswith("retake: flows/flow.yaml:4: ")
    retake("export", "run.retake", "-o", "run")
    assert "[Error]" in (tmp_path / "run/002.txt").read_text()
    assert (tmp_path / "run/003.png").exists()


def test_run_starts_a_server(record):
    command = f"{sys.executable} -u -m http.server 0 --bind 127.0.0.1 --directory site"
    assert "1024" in texts(record(f"run: {command}\nsteps:\n  - launch: /index.html\n", "--json"))[0]
    assert "out of luck" in record("run: echo out of luck; exit 3\nsteps: [launch: /]", status=2).stderr


def test_a_bad_flow_leaves_the_old_transcript(record, tmp_path):
    (tmp_path / "run.retake").write_text("earlier")
    for flow, message in [("steps:\n  - launch: /\n", "flows/flow.yaml:2: launch needs a whole URL"),
                          ("serve: nowhere\nsteps: [launch: /]", "flows/flow.yaml:1: serve: there is no folder")]:
        stderr = record(flow, status=2).stderr
        assert message in stderr and stderr.count("\n") == 1
    assert (tmp_path / "run.retake").read_text() == "earlier"


def test_logins_in_a_circle_are_refused(record, tmp_path):
    (tmp_path / "flows/other.yaml").write_text("serve: site\nlogin: flow.yaml\nsteps: [launch: /]")
    assert "lead back" in record("serve: site\nlogin: other.yaml\nsteps: [launch: /]", status=2).stderr
