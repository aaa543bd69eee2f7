import subprocess
from contextlib import ExitStack

import pytest

from agent import Agent
from pages import Site
from serving import Service


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture(scope="session")
def service(program, tmp_path_factory):
    """A service with the default options, shared by the tests that need no others."""
    started = Service(program, tmp_path_factory.mktemp("service"), "--http", "127.0.0.1:0", "--max-sessions", 64)
    yield started
    started.stop()


@pytest.fixture
def serve(program, tmp_path_factory):
    """Starts a service of the test's own."""
    with ExitStack() as stack:
        def start(*arguments, folder=None, **options):
            started = Service(program, folder or tmp_path_factory.mktemp("service"), *arguments, **options)
            stack.callback(started.stop)
            return started

        yield start


@pytest.fixture
def session(service, site):
    """A session of the shared service, on the counter page."""
    opened = service.open(site.url)
    yield opened
    service.act(opened, {"close": {}})


@pytest.fixture
def start_agent(root, program, tmp_path):
    """Starts `retake mcp` behind the official client, recording into runs/."""
    with ExitStack() as stack:
        def start(*arguments):
            command = ["node", root / "tests/service/mcp_relay.mjs", program, "mcp", "--dir", "runs", *arguments]
            return Agent(stack.enter_context(
                subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)))

        yield start
