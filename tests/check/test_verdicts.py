"""A pass means that nothing changed."""

import json
import sys
from xml.etree import ElementTree

import pytest

TINT = "<div style='height: 100px; background: %s'>Card</div>"
ICON = ("<svg width=16 viewBox='0 0 24 24' fill=none stroke=#6b7280 stroke-width=1.5>"
        "<path d='m6 9 6 {0} 6-{0}'/></svg>")
CANVAS = ("<canvas id=c width=60 height=60></canvas><script>const g = c.getContext('2d');"
          "g.fillStyle = '#888'; g.fillRect(0, 0, 60, 60); g.fillStyle = '%s'; g.fillRect(30, 30, 1, 1)</script>")
SMALL_EDITS = {"tint": (TINT % "#f9fafb", TINT % "#f8fafb"), "path": (ICON.format(6), ICON.format(6.2)),
               "point": (CANVAS % "#888", CANVAS % "#898989")}
LAUNCH = "steps: [launch: /index.html]\n"


def edited(project, before, after, flow=LAUNCH):
    project.write("cart.yaml", flow)
    project.write("site/index.html", before)
    project.accept()
    project.write("site/index.html", after)
    return project


def edit_manifest(project, edit):
    manifest = json.loads((project.folder / "cart/goldens.json").read_text())
    edit(manifest["sets"][0])
    project.write("cart/goldens.json", json.dumps(manifest))


def junit(project):
    return ElementTree.parse(project.folder / "retake-results/junit.xml").find(".//testcase")


@pytest.mark.parametrize("edit", SMALL_EDITS)
def test_every_pixel_counts(project, edit):
    edited(project, *SMALL_EDITS[edit]).check(status=1)
    assert len(project.results()["runs"][0]["steps"][0]["comparison"]["regions"]) == 1


def test_limits_still_apply(project):
    edited(project, *SMALL_EDITS["point"], LAUNCH + "area_limit: 1").check()
    project.write("cart.yaml", LAUNCH + "color_limit: 1")
    project.check()


def test_a_faint_change_is_listed_beside_a_clear_one(project):
    page = "<p style='color: %s'>Total</p><div style='height: 60px'></div>" + CANVAS
    edited(project, page % ("red", "#888"), page % ("blue", "#898989")).check(status=1)
    clear, faint = project.results()["runs"][0]["steps"][0]["comparison"]["regions"]
    assert "color" in clear["explanations"][0] and faint["pixels"] == 1


@pytest.mark.parametrize("reason", ["`exact: false`", "real clock", "does not hold WebRTC", "linux-riscv64"])
def test_a_pass_within_noise_says_why(project, reason):
    source = "<script>new RTCPeerConnection()</script>" if "WebRTC" in reason else ""
    flow = LAUNCH + {"`exact: false`": "exact: false", "real clock": "clock: real"}.get(reason, "")
    edited(project, *(source + page for page in SMALL_EDITS["point"]), flow)
    if reason.startswith("linux"):
        edit_manifest(project, lambda goldens: goldens.update(platform=reason))
    warnings = project.retake("check", ".").stderr
    assert "step 1: the picture passed within noise, since" in warnings and reason in warnings
    assert reason in project.results()["runs"][0]["steps"][0]["within_noise"]
    assert "within noise" in junit(project).find("system-out").text
    project.check("--exact", status=0 if "exact" in reason else 1)


def test_what_is_not_held_counts_only_while_its_page_is_shown(project):
    project.write("site/call.html", "<script>new RTCPeerConnection()</script>")
    edited(project, *SMALL_EDITS["point"], "steps: [launch: /call.html, navigate: /index.html]").check(status=1)


def test_a_failure_that_is_only_noise_names_a_browser_upgrade(project):
    edited(project, *SMALL_EDITS["point"])
    assert "browser upgrade" not in project.check(status=1)
    edit_manifest(project, lambda goldens: goldens.update(browser="HeadlessChrome/99.0", settling_version=1))
    said = project.check(status=1)
    assert "differs only by noise, as is usual after a browser upgrade" in said and "settling rule 1" in said


def opening(source):
    return f'<button id=buy onclick="{source}">Buy</button>'


SAVE = "Object.assign(document.createElement('a'), {href: 'data:,1', download: '%s'}).click()"
BUY = "steps: [launch: /index.html, {click: '#buy', compare: false}]\n"


@pytest.mark.parametrize("before, after, words", [
    ("confirm('Delete?')", "alert('Could not delete')", 'gone: [Dialog] confirm "Delete?": accepted'),
    ("", "alert('Oops')", 'new: [Dialog] alert "Oops"'),
    ("alert('a'); alert('b')", "alert('b'); alert('a')", "in another order"),
    (SAVE % "orders.csv", SAVE % "undefined.csv", 'new: [Download] The page began to download "undefined.csv"'),
    ("window.open('/index.html?help')", "window.open('/index.html?sale')",
     "gone: [Tab] A new tab opened: /index.html?help")])
def test_what_opens_is_compared(project, before, after, words):
    edited(project, opening(before), opening(before), BUY).check()
    project.write("site/index.html", opening(after))
    assert words in project.check(status=1)
    project.retake("approve")
    project.check()


def test_a_pattern_excuses_a_dialog(project):
    edited(project, opening("alert('It is 9:00')"), opening("alert('It is 9:01')"),
           BUY + "ignore_logs: ['It is *']").check()


def test_goldens_without_events_say_so_until_they_are_approved(project):
    edited(project, opening("alert('a')"), opening("alert('b')"), BUY)
    edit_manifest(project, lambda goldens: [goldens.pop(key) for key in ("events", "events_noted")])
    assert "approve the flow once" in project.retake("check", ".").stderr
    project.retake("approve")
    project.write("site/index.html", opening("alert('c')"))
    assert 'gone: [Dialog] alert "b"' in project.check(status=1)


@pytest.mark.parametrize("known", ["'known'", "'known ' + i"])
def test_a_new_error_is_found_in_a_flood(project, known):
    page = "<script>for (let i = 0; i < 1500; i++) console.error(i == 1200 && %s ? 'new fault' : %s)</script>"
    edited(project, page % ("false", known), page % ("false", known)).check()
    project.write("site/index.html", page % ("true", known))
    assert "new: [error] new fault" in project.check(status=1)


def test_a_flood_too_large_to_compare_is_an_error(project):
    project.write("site/index.html",
                  "<script>for (let i = 0; i < 1500; i++) console.error(i, 'x'.repeat(3000))</script>")
    project.write("cart.yaml", LAUNCH)
    assert "too many different errors" in project.check(status=2)


def test_a_failed_action_is_the_one_failure(approved):
    approved.append("cart.yaml", "  - click: '#buy'\n" * 3)
    approved.accept()
    approved.edit("site/index.html", "id=buy", "id=gone style='background: #0d6efd; border: 0'")
    assert "left out the 3 steps after it" in approved.check(status=1)
    assert [step["outcome"] for step in approved.results()["runs"][0]["steps"]] == [
        "OUTCOME_PASSED", "OUTCOME_DIFFERENT"]


def test_what_is_busy_or_not_held_reaches_the_terminal_and_junit(project):
    page = "<script>new RTCPeerConnection(); (function loop() { requestAnimationFrame(loop) })()</script>"
    warnings = edited(project, page, page).retake("check", ".").stderr
    for said in (warnings, junit(project).find("system-out").text):
        assert "step 1: [Still busy]" in said and "step 1: [Not held]" in said


SILENT_STYLES = """
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path not in ("/", "/index.html"):
            threading.Event().wait()
        self.send_response(200)
        self.end_headers()
        self.wfile.write(open("site/index.html", "rb").read())

server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
print(f"http://127.0.0.1:{server.server_port}/", flush=True)
server.serve_forever()
"""


@pytest.mark.parametrize("tag", ["<link rel=stylesheet href=/app.css>", "<script type=module src=/app.js></script>"])
def test_a_page_without_its_styles_or_scripts_is_no_golden(project, tag):
    project.write("server.py", SILENT_STYLES)
    project.write("retake.yaml", f"run: {sys.executable} server.py\nstep_timeout: 7s\n")
    project.write("site/index.html", "<!doctype html>" + tag + "<h1>Welcome</h1>")
    project.write("cart.yaml", LAUNCH)
    assert "still waiting for a style or a script" in project.check(status=2)
    project.retake("approve", status=2)
    assert project.files() == {}


def test_a_linked_folder_is_checked_once(approved, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    (elsewhere / "other.yaml").write_text(f"serve: {approved.folder}/site\n{LAUNCH}")
    (elsewhere / "back").symlink_to(approved.folder)
    for name, target in [("more", elsewhere), ("same", elsewhere), ("up", approved.folder.parent)]:
        (approved.folder / name).symlink_to(target)
    approved.check(status=1)
    assert [run["name"] for run in approved.results()["runs"]] == ["cart.yaml", "more/other.yaml"]


def test_a_toast_that_has_gone_is_compared(project):
    project.write("cart.yaml", "steps:\n  - launch: /index.html\n  - click: 10,10\n")
    project.write("site/index.html", """<div id=corner style="height: 90px"></div><script>onclick = () => {
        const toast = corner.appendChild(document.createElement('p'));
        toast.textContent = 'Saved';
        toast.animate([], 2000).onfinish = () => toast.remove() }</script>""")
    project.accept()
    project.edit("site/index.html", "'Saved'", "'Saving failed'")
    assert '"Saving failed"' in project.check(status=1)

    project.write("cart.yaml", "mask: ['#corner']\nsteps:\n  - launch: /index.html\n  - click: 10,10\n")
    project.accept()
    project.edit("site/index.html", "'Saving failed'", "'Saved at noon'")
    project.check()


def test_a_new_error_on_a_live_site_names_the_fixed_clock(project):
    project.write("site/index.html", "<script>console.error('Hydration failed')</script>")
    flow = f"run: {sys.executable} -u -m http.server 0 -b 127.0.0.1 -d site\nsteps: [launch: /]"
    project.write("cart.yaml", flow)
    assert "fixed at 2025-01-15 10:00 UTC" in project.check(status=1)
    project.write("cart.yaml", "time: now\n" + flow)
    assert "fixed at" not in project.check(status=1)
