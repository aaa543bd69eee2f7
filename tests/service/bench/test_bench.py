"""`retake bench` and traces. A baseline is a result scaled a thousandfold, so the machine's speed plays no part."""

import json
import subprocess

import pytest

FLOW = "serve: site\nviewport: 300x200\nsteps:\n- launch: /\n- click: {selector: '#go'}\n"
PARTS = ["queue", "input", "network", "page", "capture", "write", "reply"]


@pytest.fixture(autouse=True)
def flow(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("<button id=go onclick='fetch(`/`); console.log(this.innerText += 1)'>go")
    (tmp_path / "flow.yaml").write_text(FLOW)


@pytest.fixture
def bench(retake):
    def run(*arguments, **options):
        return retake("bench", "flow.yaml", "--rounds", 5, "--warmup", 0, *arguments, **options)

    return run


def test_each_action_has_its_percentiles_and_parts_that_add_up(bench, tmp_path):
    printed = bench("--concurrency", 2).stdout
    result = json.loads((tmp_path / "retake-results/bench.json").read_text())
    assert [action["action"] for action in result["actions"]] == ["launch /", "click #go", "close"]
    assert result["steps_per_second"] == pytest.approx(15_000 / result["duration_ms"])
    for action in result["actions"]:
        samples = action["samples_ms"]
        assert (len(samples), action["p50_ms"], action["p99_ms"]) == (5, sorted(samples)[2], max(samples))
        assert sum(action["mean"].get(f"{part}_ms", 0) for part in PARTS) == pytest.approx(sum(samples) / 5, rel=0.01)
        assert f"{action['p95_ms']:.1f}" in printed


@pytest.mark.parametrize("factor, status, words", [(0.001, 1, "Slower than"), (1000, 0, "No slower")])
def test_a_baseline_fails_only_a_slower_run(retake, bench, tmp_path, factor, status, words):
    result = json.loads(bench("--json").stdout)
    for action in result["actions"]:
        action["samples_ms"] = [ms * factor for ms in action["samples_ms"]]
    (tmp_path / "earlier.json").write_text(json.dumps(result))
    assert words in bench("--baseline", "earlier.json", status=status).stdout

    steps = [{"launch": "/bench.html"}, {"hover": {"selector": ".bars .capture"}}, {"hover": {"text": "click #go"}}]
    steps += [{"hover": {"selector": ".badge.bad"}}] * status
    (tmp_path / "look.yaml").write_text(json.dumps({"serve": "retake-results", "steps": steps}))
    assert "[" not in retake("record", "look.yaml", "-o", "look.retake").stdout


def test_a_running_service_is_measured_and_records_each_round(bench, program, tmp_path):
    command = [program, "serve", "--listen", "127.0.0.1:0", "--dir", tmp_path / "runs", "--token", "word", "--json",
               "--until-stdin-closes"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as service:
        address = json.loads(service.stdout.readline())["grpc"]
        assert "token" in bench("--service", address, status=2).stderr
        result = json.loads(bench("--service", address, "--json", env={"RETAKE_TOKEN": "word"}).stdout)
    assert (result["service"], result["actions"][0]["action"]) == (address, "launch /")
    assert len(list((tmp_path / "runs").glob("*.retake"))) == 5
    assert "the service at unix:absent" in bench("--service", "unix:absent", status=2).stderr


def test_bad_input_is_named(retake, bench, tmp_path):
    assert "--rounds must be" in retake("bench", "flow.yaml", "--rounds", 0, status=2).stderr
    assert "flow.yaml is not a bench.json" in bench("--baseline", "flow.yaml", status=2).stderr
    (tmp_path / "bench.json").write_text("kept")
    assert "would replace its baseline" in bench("--baseline", "bench.json", "--out", ".", status=2).stderr
    (tmp_path / "flow.yaml").write_text(FLOW.replace("#go", "#absent"))
    assert "flow.yaml:5" in bench(status=2).stderr


def test_a_trace_nests_the_parts_in_their_steps(retake, tmp_path):
    retake("record", "flow.yaml", "-o", "run.retake")
    retake("export", "run.retake", "--trace", "-o", "trace.json")
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    slices = [event for event in events if event["ph"] == "X"]
    steps = [event for event in slices if event["name"] not in PARTS]
    assert [step["name"] for step in steps] == ["1 launch http://retake.localhost/", "2 click #go", "3 close"]
    assert all(first["ts"] + first["dur"] <= second["ts"] for first, second in zip(steps, steps[1:]))
    click = steps[1]
    parts = [event for event in slices if event is not click and 0 <= event["ts"] - click["ts"] < click["dur"]]
    assert 0 <= click["dur"] - sum(part["dur"] for part in parts) < len(PARTS)
    assert {"go1", "GET http://retake.localhost/"} == {event["name"] for event in events if event["ph"] == "i"}
    assert "would replace" in retake("export", "run.retake", "--trace", "-o", "run.retake", status=2).stderr
