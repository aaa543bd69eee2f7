import json
import signal
import subprocess


def minimize(retake, *arguments):
    return json.loads(retake("minimize", "run.retake", "-o", "out/cause.yaml", "--json", *arguments).stdout)


def test_finds_the_cause_offline_and_writes_a_flow_that_needs_no_server(record, retake, site, findings, tmp_path):
    record("#count", "#fire", "#arm", "#dead", "#lost", "#load", "scroll_down", "#count", "#fire", "#count")
    assert minimize(retake, "--error")["steps"] == [1, 4, 7, 10]

    (tmp_path / "run.retake").unlink()
    (tmp_path / "out").rename(tmp_path / "moved")
    retake("record", "moved/cause.yaml", "-o", "again.retake")
    assert (4, "page_error") in findings("again.retake")
    assert site.requests == []


def test_a_trial_that_misses_the_tape_proves_nothing(record, retake, site):
    """Without the count the page asks for another URL, and would log "bad" whether that fails or gets the nearest."""
    site.answers.update({"/ask?n=0": b"good", "/ask?n=1": b"bad"})
    record("#count", "#dead", "#ask")
    result = minimize(retake, "--log", "bad")
    assert result["steps"] == [1, 2, 4]
    assert result["inconclusive"] > 0

    site.answers["/ask?n=0"] = b"bad"
    assert minimize(retake, "--log", "bad", "--live")["steps"] == [1, 4]


def test_says_when_there_is_nothing_to_shrink(record, retake, site, tmp_path):
    site.answers["/ask?n=0"] = b"bad"
    record("#ask")
    site.answers["/ask?n=0"] = b"good"
    for arguments, message in [(["--log", "bad", "--live"], "does not recur"), (["--log", "worse"], "does not occur"),
                               (["--error"], "has no page error"), ([], "either --log TEXT or --error")]:
        assert message in retake("minimize", "run.retake", "-o", "cause.yaml", *arguments, status=2).stderr
    assert list(tmp_path.glob("cause*")) == []


def test_an_interruption_leaves_the_shortest_run_so_far(record, program, retake, findings, tmp_path):
    record("#arm", "#load", *["#count"] * 6, "#fire")
    command = [program, "minimize", "run.retake", "--error", "-o", "cause.yaml", "--json", "--jobs", "1"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("Down to"))
        process.send_signal(signal.SIGINT)
        result = json.loads(process.stdout.read())
    assert process.returncode == 2 and result["interrupted"] and 4 <= len(result["steps"]) < 10
    retake("record", "cause.yaml", "-o", "again.retake")
    for run in ("again.retake", "cause.tape.retake"):
        assert (len(result["steps"]), "page_error") in findings(run)
