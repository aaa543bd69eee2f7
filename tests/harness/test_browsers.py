"""Finding a browser, and attaching to one."""

import json
import os
import signal
import subprocess
import urllib.request

import pytest

from playing import CLICK, Run, button
from website import Website


@pytest.fixture
def running_browser(tmp_path):
    """The DevTools WebSocket of a browser that has a page of its own."""
    command = ["chromium", "--headless", "--no-sandbox", "--remote-debugging-port=0", "--disable-background-networking",
               f"--user-data-dir={tmp_path / 'profile'}", "data:text/html,<title>mine</title>"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as browser:
        yield next(line.split()[-1] for line in browser.stderr if line.startswith("DevTools listening"))
        os.killpg(browser.pid, signal.SIGKILL)


@pytest.mark.parametrize("scheme", ["ws", "http"])
def test_an_attached_browser_is_driven_and_left_as_it_was(retake, running_browser, tmp_path, scheme):
    origin = "http://" + running_browser.split("/")[2]
    page = button("say(await (await fetch('/api/echo?text=hello')).text())") + "<iframe src=OTHER/inner></iframe>"
    with Website({"/": page, "/inner": "<script>say('inner')</script>"}, None) as site:
        (tmp_path / "flow.json").write_text(json.dumps({"steps": [{"launch": site.url}, CLICK]}))
        address = running_browser if scheme == "ws" else origin
        launch, click = Run(json.loads(retake("record", "flow.json", "-o", "run.retake", "--cdp", address,
                                              "--json").stdout))
    assert (launch.logs, click.logs, click.size) == (["inner"], ["hello"], (1024, 720))
    assert launch.fields["action"]["launch"]["settings"]["clock"] == "CLOCK_REAL"
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(origin + "/json") as targets:
        assert [target["url"][:5] for target in json.load(targets) if target["type"] == "page"] == ["data:"]


def test_doctor_names_the_browser_and_its_clock(retake):
    assert json.loads(retake("doctor", "--json").stdout)["clock"] == "virtual"
    assert json.loads(retake("doctor", "--json", env={"RETAKE_BROWSER": "chromium"}).stdout)["clock"] == "real"


@pytest.mark.parametrize("arguments, variables, words", [
    ([], {"PATH": "/absent", "HOME": "/absent", "PLAYWRIGHT_BROWSERS_PATH": "/absent"}, "apt-get install"),
    (["--browser", "/absent/chrome"], {}, "/absent/chrome"),
    (["--browser", "/bin/false"], {}, "did not start"),
    (["--browser", "chromium", "--clock", "virtual"], {}, "needs Chromium's headless shell")])
def test_a_browser_that_cannot_serve_is_named_in_one_line(retake, arguments, variables, words):
    [line] = retake("doctor", *arguments, env=variables, status=2).stderr.splitlines()
    assert words in line
