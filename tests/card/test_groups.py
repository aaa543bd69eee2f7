"""The report gathers the flows that failed for one cause, and keeps those with a second one out."""

import json
import shutil
import subprocess

import pytest
from web import box, click, has, lacks, measure, sees

# What each page holds beside the button, before and after the change.
EXTRAS = {
    "plain": ("", ""),
    "twice": ("<button>Again</button>",) * 2,
    "link": ("<a>More</a>",) * 2,
    "priced": ("<p>$4.90</p>", "<p>$49.00</p>"),
    "noisy": ("", "<script>console.error('cart is undefined')</script>"),
    **{name: ("<p><canvas id=c></canvas>", "<p><canvas id=c></canvas><script>c.getContext('2d').fillRect(9, 40, 30, 30)"
              "</script>") for name in ["drawn", "drawn-too"]},
    "asking": ("", ""),
}
GROUP = {"plain", "twice", "link"}
GROUP_BUTTON = ".group > .top button"


@pytest.fixture(scope="module")
def checked_suite(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("suite")
    (folder / "site").mkdir()
    for version, colour in enumerate(["#1f6f4a", "#3d5afe"]):
        for name, extras in EXTRAS.items():
            (folder / f"{name}.yaml").write_text(f"serve: site\nviewport: 320x240\nsteps: [launch: /{name}.html]")
            (folder / f"site/{name}.html").write_text(
                f"<style>button {{ background: {colour}; border: 0; margin: 9px }} a {{ color: {colour} }}</style>"
                f"<button>Buy</button>{extras[version]}")
        assert subprocess.run([program, "check", "."], cwd=folder, timeout=300).returncode == 1
        if version == 0:
            subprocess.run([program, "approve"], cwd=folder, check=True)
    results = json.loads((folder / "retake-results/results.json").read_text())
    asking = next(run for run in results["runs"] if run["name"] == "asking.yaml")
    asking["steps"][0]["differences"].append({"aspect": "ASPECT_EVENTS", "unexpected": ["an alert opened"]})
    (folder / "retake-results/results.json").write_text(json.dumps(results))
    return folder


@pytest.fixture
def report(checked_suite, start, tmp_path):
    shutil.copytree(checked_suite, tmp_path, dirs_exist_ok=True)
    return start("show", "retake-results")["url"]


@pytest.fixture
def approved_flows(checked_suite, tmp_path):
    def differs(name):
        return (tmp_path / name / "001.png").read_bytes() != (checked_suite / name / "001.png").read_bytes()

    return lambda: set(filter(differs, EXTRAS))


def filter_by(text):
    return {"fill": {"selector": ".search", "value": text}}


def test_one_button_approves_a_cause_and_no_flow_that_has_a_second(browse, report, approved_flows):
    browse(report, sees("This colour changed in 3 flows"), sees("a: color #1f6f4a → #3d5afe"),
           sees("5 flows have this and another cause"), lacks(".group ~ .group"),
           sees('Also: p: text "$4.90" → "$49.00"'), sees("Also: canvas#c: its picture changed"),
           sees("Also: new event: an alert opened"),
           click(GROUP_BUTTON), sees("Approved 3 pictures"), "reload", has(".group .heading .badge.good"),
           has(f"{GROUP_BUTTON}[aria-disabled=true]"), lacks("main > .run > summary .badge.good"))
    assert approved_flows() == GROUP


def test_the_filter_matches_causes_and_narrows_a_group(browse, report, approved_flows):
    browse(report, filter_by("IS UNDEFINED"), lacks(".group"), sees("Approving makes 1 page error known"),
           click(".run:not([hidden]) button.primary"), sees("Approving made 1 page error known"),
           filter_by("no such thing"), sees("No name or cause matches"),
           filter_by("a: color"), lacks("main > .run"), click(GROUP_BUTTON), has(".group > .column > .notice.good"),
           filter_by(""), sees("Approve 2 flows"))
    assert approved_flows() == {"noisy", "link"}


def test_the_keyboard_alone_finds_opens_and_approves(browse, report, approved_flows):
    def press(*keys):
        return [{"press": key} for key in keys]

    browse(report, *press("/"), {"type": "#3d5afe"}, *press("Tab", "j", "Enter"),
           has(".members .run[open] retake-card"), *press("j"), has(".members .run[open] > summary:focus"),
           *press("k", "Shift+Tab", "Enter"), sees("Approved 3 pictures"), has(f"{GROUP_BUTTON}:focus"))
    assert approved_flows() == GROUP


def test_a_phone_shows_the_button_and_the_second_cause_whole(browse, report):
    steps = browse(report, click(".members > summary"), has(".members retake-card"), measure(GROUP_BUTTON),
                   measure(".members .run[open] .actions"), measure(".headline.also"), measure(".search"),
                   viewport="360x740")
    for area in map(box, steps[3:]):
        assert area["width"] > 150 and 0 < area["x"] < area["x"] + area["width"] < 360


def test_a_link_opens_a_run_in_its_group_and_the_file_offers_the_group_as_a_command(retake, browse, report):
    retake("show", "retake-results", "-o", "page.html")
    browse("/page.html#run=twice.yaml&step=1", has(".members a[href='#run=twice.yaml&step=1']"), lacks(GROUP_BUTTON),
           sees("retake approve link.yaml && retake approve plain.yaml && retake approve twice.yaml"))
