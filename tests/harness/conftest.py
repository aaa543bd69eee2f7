"""Every page here is recorded on both clocks, and on the virtual one it is then replayed byte for byte."""

import json
from contextlib import ExitStack

import pytest

from playing import Run
from website import Website

CLOCKS = {"virtual": ["--clock", "virtual"], "real": ["--clock", "real", "--browser", "chromium"]}


@pytest.fixture(params=CLOCKS)
def clock(request):
    return request.param


@pytest.fixture
def record(retake, tmp_path):
    """Records a launch of `page` and then `steps` into run.retake. The site stays up until the test ends."""
    with ExitStack() as stack:
        def run(page, *steps, files=None, clock="virtual", status=0, env=None, certificate=None, **settings):
            site = stack.enter_context(Website({"/": page, **(files or {})}, certificate))
            flow = {"base_url": site.url, "steps": [{"launch": "/"}, *steps], **settings}
            (tmp_path / "flow.json").write_text(json.dumps(flow, ensure_ascii=False))
            done = retake("record", "flow.json", "-o", "run.retake", "--json", *CLOCKS[clock], status=status, env=env)
            return Run(json.loads(done.stdout), site)

        yield run


@pytest.fixture
def replay(retake):
    def run(*arguments, status=0):
        done = retake("replay", "run.retake", "--json", *arguments, status=None)
        assert done.stdout, done.stderr
        again = Run(json.loads(done.stdout)["runs"][0])
        differences = [(index, found["summary"]) for index, step in enumerate(again, 1)
                       for found in step.result.get("differences", [])]
        assert done.returncode == status, differences
        return again

    return run


@pytest.fixture
def play(record, replay, clock):
    def run(*arguments, replays=True, **options):
        recorded = record(*arguments, clock=clock, **options)
        if clock == "virtual" and replays:
            connections = recorded.site.connections
            again = replay("--exact")
            assert [(step.text, step.picture) for step in again] == [(step.text, step.picture) for step in recorded]
            assert recorded.site.connections == connections, "the replay reached the server"
        return recorded

    return run
