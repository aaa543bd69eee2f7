"""`retake open`, in a real window."""

import contextlib
import json
import signal
import subprocess

import pytest


@pytest.fixture
def opened(program, site, person, tmp_path):
    """Runs `retake open` around a block, ends it with Ctrl-C, and leaves its last line in `result`."""
    # What is typed into the address bar would otherwise go to a search engine.
    browser = tmp_path / "chromium"
    browser.write_text('#!/bin/sh\nexec chromium --no-proxy-server '
                       '--host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost" "$@"\n')
    browser.chmod(0o755)

    @contextlib.contextmanager
    def run(*arguments, first="loaded Form"):
        with subprocess.Popen([program, "open", site.url, "--json", "--browser", browser, *arguments], cwd=tmp_path,
                              stdout=subprocess.PIPE, text=True) as process:
            try:
                assert json.loads(process.stdout.readline())["index"] == 1
                site.expect(first)
                person.find_page()
                yield process
            finally:
                process.send_signal(signal.SIGINT)
            process.result = json.loads(process.stdout.readlines()[-1])
            assert process.wait(30) == 0

    return run


def steps_of(path):
    lines = path.read_text().split("steps:\n")[1].splitlines()
    return [line.removeprefix("  - ") for line in lines]


def replays_the_same(retake, site, **variables):
    retake("record", "flow.yaml", "-o", "flow.retake", env=variables)
    site.expect(*list(site.heard))
    assert site.queues["/tell"].empty()


def test_a_form_becomes_a_flow_with_selectors_and_secrets(retake, opened, site, person, tmp_path):
    with opened() as process:
        person.click(60, 35)
        person.do("type", "ada\n")
        site.expect("user ada")
        person.do("key", "BackSpace", "Home", "type", "L\n")
        site.expect("user Lad")
        person.click(100, 115)
        site.expect("revealed")
        person.click(60, 75)
        person.do("type", "hunter2x\b\n")
        site.expect("pin hunter2")
        person.do("key", "Tab", "Tab", "Down")
        site.expect("size large")
        person.click(100, 190)
        site.expect("agree true")
        person.move(40, 230, "click", "--repeat", 2, "--delay", 40, 1)
        site.expect("twice")

    assert process.result == {"path": "flow.yaml", "steps": 15, "secrets": ["RETAKE_PASSWORD"]}
    flow = (tmp_path / "flow.yaml").read_text()
    assert "hunter" not in flow and "viewport: 1024x720" in flow
    assert steps_of(tmp_path / "flow.yaml")[1:3] == ['click: {selector: "input#user"}', "type: ada"]
    assert "click: {role: button, name: Reveal, nth: 1}" in steps_of(tmp_path / "flow.yaml")
    replays_the_same(retake, site, RETAKE_PASSWORD="hunter2")
    secret = {"RETAKE_PASSWORD": "hunter2"}
    retake("check", "flow.yaml", env=secret, status=1)
    retake("approve", "flow.yaml")
    retake("check", "flow.yaml", env=secret)


def test_menus_drags_frames_and_scrolling_replay(retake, opened, site, person, tmp_path):
    with opened():
        person.move(260, 35)
        site.expect("menu")
        person.click(260, 65)
        site.expect("item")
        person.move(230, 115, "mousedown", 1)
        person.move(330, 115, "mouseup", 1)
        site.expect("pad 10 110")
        person.click(300, 155)
        site.expect("in frame")
        person.move(600, 400, "click", "--repeat", 30, "--delay", 5, 5)
        site.expect("bottom")
        person.click(100, 620)
        site.expect("low")

    kinds = [step.split(":")[0] for step in steps_of(tmp_path / "flow.yaml")]
    assert kinds == ["launch", "hover", "click", "drag", "click", "scroll_to", "click"]
    replays_the_same(retake, site)


def test_the_toolbar_is_recorded_and_links_are_only_clicks(retake, opened, site, person, tmp_path):
    def arrives(title):
        site.expect(f"loaded {title}")
        person.find_page()

    with opened():
        person.click(40, 270)
        arrives("Next")
        person.do("key", "alt+Left")
        arrives("Form")
        person.do("key", "alt+Right")
        arrives("Next")
        person.do("key", "alt+Left")
        arrives("Form")
        person.do("key", "F5")
        arrives("Form")
        # Ctrl-L goes to the page first, and so may the letters after it.
        person.click(500, -25)
        person.do("type", f"{site.url}index.html?typed\n")
        arrives("Form")
        person.click(40, 310)
        arrives("Next")
        person.click(100, 35)
        site.expect("done")
        person.do("key", "ctrl+1")
        person.find_page()
        person.click(100, 115)
        site.expect("revealed")

    kinds = [step.split(":")[0] for step in steps_of(tmp_path / "flow.yaml")]
    assert kinds == ["launch", "click", "back", "forward", "back", "reload", "navigate", "click", "click",
                     "tab", "click"]
    replays_the_same(retake, site)


def test_the_profile_lasts_and_serves_one_browser_at_a_time(retake, opened, site, person, tmp_path):
    with opened():
        person.click(300, 195)
        site.expect("logged in")
        assert "is in use" in retake("open", site.url, status=2).stderr
    with opened(first="loaded Form user=ada") as process:
        person.do("key", "ctrl+w")
        assert process.wait(30) == 0
    assert process.result["path"] == "flow-2.yaml"
    assert (tmp_path / "profile").stat().st_mode & 0o777 == 0o700
    with opened("--fresh"):
        pass


@pytest.mark.parametrize("variables, words", [
    ({}, "there is no display"),
    ({"BOR_BROWSER_HEADLESS": "true", "RETAKE_BROWSER_HEADLESS": "0"}, "there is no display"),
    ({"BOR_BROWSER_HEADLESS": "perhaps"}, 'BOR_BROWSER_HEADLESS is "perhaps"'),
    ({"BOR_BROWSER_EXECUTABLE_PATH": "/absent/chrome"}, "BOR_BROWSER_EXECUTABLE_PATH asks for /absent/chrome"),
    ({"BOR_BROWSER_CHANNEL": "netscape"}, "the channels are chrome,"),
    ({"BOR_BROWSER_EXECUTABLE_PATH": "/bin/true", "RETAKE_BROWSER_CHANNEL": "chrome-beta", "PATH": "/absent"},
     "RETAKE_BROWSER_CHANNEL asks for google-chrome-beta"),
])
def test_what_keeps_a_window_from_opening_is_named(retake, site, tmp_path, variables, words):
    assert words in retake("open", site.url, env=variables, status=2).stderr
    assert not (tmp_path / "flow.yaml").exists()
