import json
import shlex
import shutil
from xml.etree import ElementTree

import pytest


def test_a_new_flow_fails_until_it_is_approved(project, retake):
    output = project.check(status=1)
    assert "no golden yet for steps 1, 2" in output and "retake approve cart.yaml" in output
    assert not (project.folder / "cart").exists()
    retake("approve", "cart.yaml")
    assert {"goldens.json", "home-page.png", "bought.png"} < set(project.files())

    project.write("retake-results/notes.txt", "mine")
    assert "1 passed" in project.check()
    assert set(project.files("retake-results")) == {"results.json", "junit.xml", "report.html", "notes.txt"}


def test_a_change_is_explained_everywhere_and_replays(approved, retake):
    approved.edit("site/index.html", "#0d6efd", "#3d5afe")
    output = approved.check("--out", "my results", status=1)
    cause = "button#buy: background-color #0d6efd → #3d5afe"
    assert "step 1 (Home page), launch" in output and cause in output

    (run,) = approved.results("my results")["runs"]
    assert cause in run["steps"][0]["comparison"]["regions"][0]["explanations"]
    assert cause in ElementTree.parse(approved.folder / "my results/junit.xml").find(".//failure").get("message")
    assert "#3d5afe" in (approved.folder / "my results/report.html").read_text()
    assert run["replay_command"] in output
    retake(*shlex.split(run["replay_command"])[1:])
    retake(*shlex.split(run["approve_command"])[1:])
    approved.check()


def test_time_and_seed_are_fixed_unless_asked(project):
    project.append("site/index.html", "<script>out.after(new Date().toISOString(), ' ', Math.random())</script>")
    project.accept()
    project.check()
    for key in ["time: now", "seed: fresh"]:
        project.write("retake.yaml", f"serve: site\nviewport: 320x200\n{key}\n")
        project.check(status=1)


def test_new_errors_fail_unless_excused_or_approved(approved, retake):
    approved.append("site/index.html", "<script>fetch('/gone.json'); console.error('<b>\\x1b ]]> id', 17)</script>")
    output = approved.check(status=1)
    assert "/gone.json" in output and "\x1b" not in output
    assert "]]> id 17" in ElementTree.parse(approved.folder / "retake-results/junit.xml").find(".//failure").text

    approved.append("retake.yaml", "ignore_logs: ['<b>* id']\n")
    assert "id 17" not in approved.check(status=1)
    retake("approve", ".")
    approved.check()


def test_a_mended_error_is_new_again_once_approved(project, retake):
    project.append("site/index.html", "<script>console.error('boom')</script>")
    project.accept()
    project.edit("site/index.html", "console.error", "console.info")
    assert "cart.yaml: 1 known error did not occur" in retake("check", ".").stderr
    retake("approve")
    assert retake("check", ".").stderr == ""
    project.edit("site/index.html", "console.info", "console.error")
    assert "boom" in project.check(status=1)


def test_a_missing_target_is_a_difference_that_cannot_be_approved(approved, retake):
    before = approved.files()
    approved.edit("site/index.html", "id=buy", "id=sell")
    assert "retake approve" not in approved.check(status=1)
    assert "step 2 ended in an error" in retake("approve", ".", status=2).stderr
    assert approved.files() == before


def test_a_broken_flow_is_an_error_and_the_rest_still_run(approved, retake):
    approved.write("broken.yaml", "steps:\n  - launch: /\n  - type: 'open\n")
    done = retake("check", ".", status=2)
    assert "broken.yaml:3: " in done.stderr and "1 passed, 1 error" in done.stdout
    assert ElementTree.parse(approved.folder / "retake-results/junit.xml").getroot().get("errors") == "1"


@pytest.mark.parametrize("name, text", [("cart.yaml", ""), ("new.yaml", "stpes: [launch: /]")],
                         ids=["emptied", "misspelt"])
def test_a_flow_without_steps_does_not_drop_out(approved, retake, name, text):
    approved.write("other.yaml", "steps: [launch: /]")
    approved.append("retake.yaml", "x-start: [launch: /]\n")
    approved.write(name, text)
    errors = retake("check", ".", status=2).stderr
    assert errors.startswith(f"retake: {name}") and errors.count("\n") == 1


def test_a_damaged_golden_is_named_and_a_missing_one_is_new(approved, retake):
    golden = approved.folder / "cart/bought.png"
    golden.write_bytes(golden.read_bytes()[:100])
    assert "cart/bought.png" in retake("check", ".", status=2).stderr
    golden.unlink()
    assert "no golden yet for step 2" in approved.check(status=1)


def test_inserting_a_step_leaves_named_goldens_valid(approved):
    approved.edit("cart.yaml", "  - click", "  - reload:\n    compare: false\n  - click")
    assert "Unused" not in approved.check()
    approved.edit("cart.yaml", "name: bought", "name: home_page\n  - reload:\n    name: HOME  PAGE")
    assert "cart.yaml:8: its golden would be home-page.png" in approved.retake("check", ".", status=2).stderr


def test_masks_and_limits(project):
    project.append("site/index.html", "<span id=ad style='background: red'>A long advertisement</span>")
    project.append("retake.yaml", "mask: '#ad'\n")
    project.accept()
    project.edit("site/index.html", "A long advertisement", "Short")
    project.check()
    project.edit("retake.yaml", "'#ad'", "[0, 75, 320, 50]")
    project.check()
    project.edit("retake.yaml", "mask: [0, 75, 320, 50]", "area_limit: 10")
    project.check(status=1)
    project.edit("retake.yaml", "area_limit: 10", "area_limit: 10000")
    project.check()


def test_dropping_one_mask_leaves_the_others_whole(project):
    project.append("site/index.html", "<span id=ad>A long advertisement</span>")
    project.append("retake.yaml", "mask: ['#ad', '#buy']\n")
    project.accept()
    project.edit("retake.yaml", ", '#buy'", "")
    project.edit("site/index.html", "A long advertisement", "Short")
    project.check()
    project.edit("site/index.html", "#0d6efd", "#3d5afe")
    project.check(status=1)


def test_a_mask_over_everything_is_named(approved, retake):
    approved.append("retake.yaml", "mask: body\n")
    approved.append("site/index.html", "<style>body { position: fixed; inset: 0; margin: 0 }</style>")
    assert "cart.yaml, step 1: a mask hides nearly all of the picture" in retake("check", ".").stderr


def test_a_mask_that_was_pushed_hides_what_it_holds(project):
    page = "<body style='margin: 0'><p>Ash</p>{}<p>Oak</p><p>Elm <b>{}</b></p><p>Fir</p>"
    project.write("cart.yaml", "mask: b\nsteps: [launch: /]")
    project.write("site/index.html", page.format("", "9:41"))
    project.accept()
    project.write("site/index.html", page.format("<p>Yew</p>", "8:07"))
    project.check(status=1)
    [region] = project.results()["runs"][0]["steps"][0]["comparison"]["regions"]
    assert (region["kind"], region["explanations"]) == ("REGION_KIND_ADDED", ['p: added "Yew"'])


def test_a_rectangle_that_rows_were_pushed_through_makes_no_change_of_its_own(project):
    page = "<body style='margin: 0'>{}<p>Ash</p><p>Oak</p><p>Elm</p><p>Fir</p><p>Box</p>"
    project.write("cart.yaml", "viewport: 320x300\nmask: [0, 112, 60, 28]\nsteps: [launch: /]")
    project.write("site/index.html", page.format(""))
    project.accept()
    project.write("site/index.html", page.format("<p>Yew</p>"))
    project.check(status=1)
    [region] = project.results()["runs"][0]["steps"][0]["comparison"]["regions"]
    assert region["kind"] == "REGION_KIND_ADDED"


def test_an_edit_is_found_where_a_pushed_mask_used_to_be(project):
    page = "<body style='margin: 0'>{}<p>Ash</p><p>Total {}</p><p id=ad>{}</p><p>Fir</p>"
    project.write("cart.yaml", "mask: '#ad'\nsteps: [launch: /]")
    project.write("site/index.html", page.format("", 10, "Seeds"))
    project.accept()
    project.write("site/index.html", page.format("<h4 style='margin: 16px 0'>Yew</h4>", 99, "Bulbs"))
    printed = project.check(status=1)
    assert 'h4: added "Yew"' in printed and '"Total 10" → "Total 99"' in printed and "Bulbs" not in printed


@pytest.mark.parametrize("exact", ["exact: true\n", "    exact: true\n"], ids=["flow", "step"])
def test_exact_drops_the_limits_that_it_would_inherit(approved, exact):
    approved.append("retake.yaml", "color_limit: 60\narea_limit: 5000\n")
    approved.edit("site/index.html", "#0d6efd", "#3d5afe")
    approved.check()
    approved.append("cart.yaml", exact)
    approved.check(status=1)


def test_a_json_flow_is_found_by_its_goldens(approved, retake):
    approved.write("cart.json", '{"steps": [{"launch": "/", "name": "Home page"}]}')
    assert "cart.json" not in approved.check()
    (approved.folder / "cart.yaml").unlink()
    assert "passed    cart.json" in approved.check()


def test_a_transcript_in_the_results_folder_is_not_replaced(approved, retake):
    approved.write("cart.retake", "mine")
    assert "cart.retake is in the way" in retake("check", ".", "--out", ".", status=2).stderr
    assert (approved.folder / "cart.retake").read_text() == "mine"


def test_each_variant_has_its_own_goldens(project, retake):
    project.append("site/index.html", "<meta name=color-scheme content='light dark'>")
    project.write("cart.yaml", "viewports: [320x200, 200x200]\ncolor_schemes: [light, dark]\nsteps: [launch: /]")
    project.check(status=1)
    retake("approve", ".", "--variant", "200x200-dark")
    assert [name for name in project.files() if name.endswith(".png")] == ["001@200x200-dark.png"]
    retake("approve", ".")
    assert len({data for name, data in project.files().items() if name.endswith(".png")}) == 4


@pytest.mark.parametrize("variants, setting", [("viewports: [320x200, 200x200]", "viewport: 300x200"),
                                               ("color_schemes: [light, dark]", "color_scheme: light")])
def test_a_launch_does_not_make_the_variants_alike(project, retake, variants, setting):
    steps = f"steps:\n  - launch: /\n    {setting}\n"
    project.write("cart.yaml", f"{variants}\n{steps}")
    assert "cart.yaml:1: " in (error := retake("check", ".", status=2).stderr) and "the launch on line 3" in error

    project.write("cart.yaml", steps)
    project.write("retake.yaml", f"serve: site\n{variants}\n")
    assert "1 new" in project.check(status=1)


def test_repeat_exposes_a_flaky_flow(project, retake):
    project.accept("--repeat", "2")
    project.append("site/index.html", "<script>out.append(Math.random())</script>")
    project.append("retake.yaml", "seed: fresh\n")
    assert "flaky: run 2 of 3 differs from run 1" in project.check("--repeat", "3", status=1)
    assert "flaky" in retake("approve", ".", status=2).stderr


def test_another_browser_fonts_or_clock_is_named(approved, root):
    manifest = json.loads(approved.files()["goldens.json"])
    manifest["sets"][0]["browser"] = "HeadlessChrome/99.0"
    approved.write("cart/goldens.json", json.dumps(manifest))
    assert "likely cause" not in approved.check()

    shutil.copytree(root / "golden/site/fonts", approved.folder / "fonts")
    approved.append("retake.yaml", "fonts: fonts\n")
    output = approved.check("--clock", "real", status=1)
    assert "likely cause: the goldens were made with the browser HeadlessChrome/99.0" in output
    assert "likely cause: the goldens were made with other fonts (missing here: " in output
    assert "made on the virtual clock, and this run used the real one" in output
    assert "--fonts fonts" in output


def test_the_example_passes_and_one_css_edit_fails_it(retake, root, tmp_path):
    shutil.copytree(root / "golden", tmp_path / "golden")
    assert "Unused" not in retake("check", "golden").stdout
    css = tmp_path / "golden/site/shop.css"
    css.write_text(css.read_text().replace("background: #dcefe2", "background: #d5ecf2"))
    output = retake("check", "golden/cart.yaml", status=1).stdout
    assert "step 4 (receipt)" in output and "background-color #dcefe2 → #d5ecf2" in output
    assert "step 2" not in output


def test_flows_that_share_a_browser_share_nothing_else(project):
    project.write("site/index.html", """<button id=buy>Buy</button><script type=module>
        const used = [document.cookie, localStorage.length, (await indexedDB.databases()).length,
                      (await navigator.serviceWorker.getRegistrations()).length, history.length > 2];
        if (used.some(Boolean)) console.error('left over:', used);
        document.cookie = localStorage.a = 'a=1'; indexedDB.open('a'); navigator.serviceWorker.register('/worker.js');
        onpagehide = () => navigator.sendBeacon('/absent'); buy.onclick = () => open('/worker.js')</script>""")
    project.write("site/worker.js", "")
    for name in ["second", "third"]:
        project.write(f"{name}.yaml", (project.folder / "cart.yaml").read_text())
    project.accept("--jobs", 1)
    manifests = [project.files(name)["goldens.json"] for name in ["cart", "second", "third"]]
    assert b"left over" not in manifests[0] and len(set(manifests)) == 1
    assert project.files("cart") == project.files("third")
