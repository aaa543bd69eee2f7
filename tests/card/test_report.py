"""The report of a check, and approving from it."""

import base64
import json
import re
import shutil

import pytest
from web import box, click, fetch, has, lacks, measure, sees

PAGE = "<body style='margin:0'><div id=box style='width:80px;height:40px;margin:50px 100px;background:{}'></div>"


@pytest.fixture
def failed_check(retake, tmp_path):
    """Leaves in `out` a check in which the flow `one` differs at both its steps."""
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text(PAGE.format("#00f"))
    (tmp_path / "one.yaml").write_text("serve: site\nviewport: 400x300\nsteps:\n- launch: /\n- hover: 5,5\n")
    retake("check", "one.yaml", "--out", "out", status=1)
    retake("approve", "one.yaml", "--out", "out")
    (tmp_path / "site/index.html").write_text(PAGE.format("#f00"))
    retake("check", "one.yaml", "--out", "out", status=1)


def approval_from(url):
    """What the Approve button of the report at this address would send."""
    return {"report": re.search(r'"fingerprint":"(\w+)"', fetch(url).data.decode())[1], "runs": ["one.yaml"]}


def test_a_change_is_outlined_and_explained(browse, failed_check):
    steps = browse("/out/report.html", sees("retake approve"), lacks("button.primary"),
                   {"hover": {"selector": ".finding code"}}, measure("img[alt=Actual]"),
                   measure("figure:nth-child(2) .outline"), has("img[alt=Golden]"), has("img[alt=Difference]"))
    assert steps[3]["element"]["text"] == "div#box: background-color #0000ff → #ff0000"
    picture, outline = box(steps[4]), box(steps[5])
    scale = picture["width"] / 400
    assert [outline["x"] - picture["x"], outline["y"] - picture["y"], outline["width"], outline["height"]] == \
        pytest.approx([100 * scale, 50 * scale, 80 * scale, 40 * scale], abs=2)


def test_the_number_of_a_region_at_the_left_edge_stays_in_the_picture(retake, browse, failed_check, tmp_path):
    (tmp_path / "site/index.html").write_text(PAGE.format("#00f") + "<hr style='margin: 0; width: 90px'>")
    retake("check", "one.yaml", "--out", "out", status=1)
    steps = browse("/out/report.html", measure("img[alt=Actual]"), measure("figure:nth-child(2) .outline b"))
    assert 0 <= box(steps[2])["x"] - box(steps[1])["x"] < 4


def test_the_buttons_approve_a_step_and_then_the_run(retake, browse, start, failed_check):
    url = start("show", "out/report.html")["url"]
    browse(url, {"click": {"text": "Approve this step"}}, has(".notice.good"))
    results = json.loads(retake("check", "one.yaml", "--out", "out", "--json", status=1).stdout)
    assert results["runs"][0]["first_difference"] == 2
    browse(url, click("button.primary"), has(".badge.good"), has("button.primary[aria-disabled=true]"))
    retake("check", "one.yaml", "--out", "out")


def test_approving_is_refused_to_strangers_and_for_a_changed_flow(retake, start, failed_check, tmp_path):
    url = start("show", "out")["url"]
    base, query = url.split("/?")
    approve, body = f"{base}/api/approve?{query}", json.dumps(approval_from(url))
    assert fetch(f"{base}/api/approve", "POST", body).status == 401
    assert fetch(approve, "POST", body, {"Origin": "http://other.example"}).status == 403
    assert fetch(approve).status == 405
    assert fetch(approve, "POST", "{}").status == 400
    assert fetch(approve, "POST", json.dumps({**approval_from(url), "step": "first"})).status == 400
    assert fetch(approve, "POST", json.dumps({"runs": ["one.yaml"]})).status == 400
    with (tmp_path / "one.yaml").open("a") as flow:
        flow.write("- hover: 6,6\n")
    assert "changed" in json.loads(fetch(approve, "POST", body).data)["error"]
    assert json.loads(retake("check", "one.yaml", "--json", status=1).stdout)["runs"][0]["first_difference"] == 1


def test_a_report_that_is_older_than_the_results_approves_nothing(retake, browse, start, failed_check, tmp_path):
    url = start("show", "out")["url"]
    old = approval_from(url)
    (tmp_path / "old.html").write_bytes(fetch(url).data)
    golden = (tmp_path / "one/001.png").read_bytes()
    (tmp_path / "site/index.html").write_text(PAGE.format("#0f0"))
    retake("check", "one.yaml", "--out", "out", status=1)
    refusal = fetch(url.replace("/?", "/api/approve?"), "POST", json.dumps(old))
    assert refusal.status == 409 and "older than the results; reload" in json.loads(refusal.data)["error"]
    # The old page, with the answer that it gets when it asks what is approved.
    (tmp_path / "api").mkdir()
    answer = fetch(url.replace("/?", f"/api/approvals?report={old['report']}&"))
    (tmp_path / "api/approvals").write_bytes(answer.data)
    browse("/old.html", sees("older than the results"), has("button.primary[aria-disabled=true]"))
    assert (tmp_path / "one/001.png").read_bytes() == golden
    assert fetch(url.replace("/?", "/api/approve?"), "POST", json.dumps(approval_from(url))).status == 200


def test_what_the_command_line_approved_shows_in_the_file_and_on_the_server(retake, browse, start, failed_check):
    url = start("show", "out")["url"]
    retake("approve", "--out", "out", "--step", "1")
    for page in "/out/report.html", url:
        browse(page, sees("1 of 2 approved"), has("[part=header] .badge.good"), {"press": "ArrowRight"},
               has("[part=header] .badge.bad"))
    retake("approve", "--out", "out")
    for page in "/out/report.html", url:
        browse(page, has(".run > summary .badge.good"), lacks(".run > summary .badge.bad"))


def test_a_run_whose_goldens_are_newer_says_so(retake, browse, start, failed_check, tmp_path):
    (tmp_path / "site/index.html").write_text(PAGE.format("#0f0"))
    retake("check", "one.yaml", status=1)
    retake("approve")
    browse(start("show", "out")["url"], sees("older than the goldens"), has("button.primary[aria-disabled=true]"))


def test_the_words_for_noise_secrets_and_what_a_picture_lacks(retake, browse, tmp_path):
    hidden = {"stand_ins": [{"number": 1, "size": 1}]}
    steps = [
        {"within_noise": "the real clock was used", "step": {"action": {"type": {"text": "stand-in", "secret": True}}}},
        {"step": {"action": {"press": {"key": "Q"}, **hidden}, "screenshot": {"premature": True},
                  "events": [{"kind": "EVENT_KIND_TAPE_WRITE"}, {"kind": "EVENT_KIND_NOT_RECORDED"}]}},
        {"step": {"action": {"launch": {"url": "http://shop.example/"}, **hidden}}},
        {"step": {"action": {"fill": {"target": {"selector": "#name"}}}, "error": {"message": "not found"}}},
    ]
    steps = [{"index": index, "outcome": "OUTCOME_PASSED", **step} for index, step in enumerate(steps, 1)]
    (tmp_path / "results.json").write_text(json.dumps({"runs": [{"name": "a", "steps": steps, "flow": {}}]}))
    retake("show", "results.json", "-o", "page.html")
    read, onwards = {"hover": {"selector": "[part=header] code"}}, {"press": "ArrowRight"}
    taken = browse("/page.html", sees("The run stopped at step 4"), sees("Within noise"), sees("the real clock"),
                   lacks(".card .notice.warn"), read, onwards, sees("cannot be a golden"), sees("Not recorded"),
                   sees("Write differs from tape"), read, onwards, read, onwards, read)
    assert [step["element"]["text"] for step in taken if "hover" in step["action"]] == \
        ["a secret", "a secret", "http://shop.example/", "#name"]


def test_failures_come_first_and_a_link_opens_a_passed_run(retake, browse, fixtures):
    retake("show", fixtures / "results", "-o", "report.html")
    browse("/report.html#run=search.yaml&step=2", has(".run:first-child[open] .badge.bad"),
           has(".run:last-child[open] a[href='#run=search.yaml&step=2']"),
           {"fill": {"selector": ".search", "value": "SEA"}}, lacks(".run:first-child"), has(".run:last-child"))


def test_a_report_takes_no_file_from_outside_its_folder(retake, browse, fixtures, tmp_path):
    shutil.copytree(fixtures / "results", tmp_path / "out")
    (tmp_path / "private.txt").write_text("private words")
    (tmp_path / "out/link.png").symlink_to(tmp_path / "private.txt")
    results = json.loads((tmp_path / "out/results.json").read_text())
    for step in (step for run in results["runs"] for step in run["steps"]):
        step.update(expected_path="../private.txt", actual_path=str(tmp_path / "private.txt"),
                    difference_path="link.png")
    (tmp_path / "out/results.json").write_text(json.dumps(results))
    retake("show", "out", "-o", "report.html")
    assert base64.b64encode(b"private words") not in (tmp_path / "report.html").read_bytes()
    browse("/report.html", sees("The picture is missing"))


def test_many_pictures_lie_beside_the_report(retake, record, start, tmp_path):
    (tmp_path / "noise.html").write_text("""<body style="margin: 0"><canvas width=1500 height=1300></canvas><script>
      const context = document.querySelector('canvas').getContext('2d'), pixels = new ImageData(1500, 1300);
      const draw = () => context.putImageData((pixels.data.forEach((_, i) => {
        pixels.data[i] = i % 4 == 3 ? 255 : (state = Math.imul(state, 1664525) + 1013904223) >>> 24 }), pixels), 0, 0);
      let state = 1; draw(); onclick = draw</script>""")
    (tmp_path / "noise.yaml").write_text("serve: .\nviewport: 1500x1300\nsteps:\n- launch: /noise.html\n- click: 5,5\n")
    retake("check", "noise.yaml", "--out", "out #1", status=1)
    report = tmp_path / "out #1/report.html"
    assert report.stat().st_size < 500_000
    shutil.copy(tmp_path / "out #1/noise.steps/001.actual.png", tmp_path / "outside.png")
    served = start("show", "out #1")["url"]
    for number, url in enumerate([report.as_uri(), served]):
        width = {"script": "(img) => img.decode().then(() => img.naturalWidth)", "selector": "img[src*='001.actual']"}
        shown = record(f"look{number}", [{"launch": url}, {"evaluate": width}])
        assert shown[1]["result"] == "1500"
        assert [entry for step in shown for entry in step.get("logs", [])] == []
    assert fetch(served.replace("/?", "/pictures/noise.steps/002.actual.png?")).data.startswith(b"\x89PNG")
    for refused in ["/pictures/noise.retake?", "/pictures/../outside.png?"]:
        assert fetch(served.replace("/?", refused)).status in (400, 404)
    assert fetch(served.split("?")[0] + "pictures/noise.steps/002.actual.png").status == 401
    retake("show", "out #1", "-o", "whole.html")
    assert (tmp_path / "whole.html").stat().st_size > 10_000_000
