import json
import subprocess


def test_goes_on_live_from_the_state_of_a_step(record, retake, program, site, tmp_path):
    site.answers["/ask?n=2"] = b"asked live"
    record("#count", "#count", "#count")
    command = [program, "takeover", "run.retake", "--step", "3", "-o", "new.retake", "--json", "--screenshot",
               "now.png"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        def act(line):
            print(line, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        assert json.loads(process.stdout.readline())["step"]["index"] == 3
        assert site.requests == []
        picture = (tmp_path / "now.png").read_bytes()
        assert "line 1: " in act("fly: away")["refusal"]
        assert act("click: {text: Ask}")["step"]["logs"][0]["text"] == "asked live"
        assert act('<browser_action action="click" coordinate="350,50"/>')["step"]["index"] == 5
        assert act("close")["step"]["index"] == 6
    assert process.returncode == 2

    retake("export", "run.retake", "-o", "run")
    assert picture == (tmp_path / "run/003.png").read_bytes()
    (tmp_path / "run.retake").unlink()
    retake("replay", "new.retake")
    assert site.requests == ["/ask?n=2"]
    retake("export", "new.retake", "-o", "new")
    header = json.loads((tmp_path / "new/transcript.json").read_text())["records"][0]["header"]
    assert header["parent"] == {"name": "run.retake", "steps": 3}


def test_needs_a_step_that_left_the_browser_open(record, retake):
    record("#count")
    assert retake("takeover", "run.retake", "-o", "new.retake", "--offline").stdout.startswith("Step 2: click #count")
    assert "no browser open" in retake("takeover", "run.retake", "-o", "new.retake", "--step", 3, status=2).stderr
    assert "has 3 steps" in retake("takeover", "run.retake", "-o", "new.retake", "--step", 9, status=2).stderr
    assert "replace its parent" in retake("takeover", "run.retake", "-o", "run.retake", status=2).stderr
