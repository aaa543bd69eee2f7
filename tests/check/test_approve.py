import json
import resource
import shutil
import subprocess


def changed(before, after):
    return {name for name in after if name.endswith(".png") and before.get(name) != after[name]}


def test_one_step_or_one_flow(approved, retake):
    before = approved.files()
    approved.edit("site/index.html", "#0d6efd", "#fd6e0d")
    shutil.copy(approved.folder / "cart.yaml", approved.folder / "other.yaml")
    approved.check(status=1)

    assert "no step 9" in retake("approve", ".", "--step", "9", status=2).stderr
    retake("approve", "cart.yaml", "--step", "bought")
    assert changed(before, approved.files()) == {"bought.png"}
    retake("approve", "cart.yaml")
    assert changed(before, approved.files()) == {"bought.png", "home-page.png"}
    assert approved.files("other") == {}
    assert "other/bought.png" in json.loads(retake("approve", "--json").stdout)["written"]
    assert "Nothing to approve" in retake("approve").stdout


def test_a_changed_flow_stops_all_of_it_but_a_comment_does_not(project, retake):
    project.write("a.yaml", "steps: [launch: /]")
    project.check(status=1)
    project.append("cart.yaml", "  - reload\n")
    assert "cart.yaml: the flow has changed since the check" in retake("approve", ".", status=2).stderr
    assert not (project.folder / "a").exists()
    project.edit("cart.yaml", "  - reload\n", "# A remark.\n")
    retake("approve", ".")


def test_results_from_another_machine(project, retake, tmp_path_factory):
    laptop = tmp_path_factory.mktemp("laptop")
    shutil.copytree(project.folder, laptop / "checkout")
    retake("check", project.folder, "--out", laptop / "ci", status=1, cwd="/")
    (laptop / "ci").rename(laptop / "download")
    retake("approve", "checkout", "--out", "download", cwd=laptop, env={"RETAKE_BROWSER": "/absent"})
    assert project.files() == {}
    retake("check", "checkout", cwd=laptop)


def test_a_twin_in_the_same_repository_is_another_flow(project, retake):
    project.write(".git/HEAD", "")
    for folder in "ab":
        project.write(f"{folder}/home.yaml", "steps: [launch: /]")
    retake("check", "a", status=1)
    assert "b: not a part of the check" in retake("approve", "b", status=2).stderr


def test_results_that_fit_two_folders_need_a_path(project, retake):
    project.write("other/cart.yaml", "steps: [launch: /]")
    retake("check", "cart.yaml", status=1)
    refusal = retake("approve", "--out", "../retake-results", cwd=project.folder / "other", status=2).stderr
    assert "name the flows to approve" in refusal


def test_a_backup_of_a_flow_does_not_keep_its_goldens_in_use(approved):
    approved.write("other.yaml", "steps: [launch: /]")
    (approved.folder / "cart.yaml").rename(approved.folder / "cart.yaml~")
    assert "cart/bought.png" in approved.check(status=1)


def test_damaged_results_and_files_in_the_way_are_refused(project, retake):
    assert "run `retake check` first" in retake("approve", ".", status=2).stderr
    project.check(status=1)
    project.write("cart/bought.png", "my own file")
    assert "cart/bought.png is in the way" in retake("approve", ".", status=2).stderr
    assert project.files() == {"bought.png": b"my own file"}

    project.write("retake-results/cart.steps/001.actual.png", "cut short")
    assert "is not the picture that the check took" in retake("approve", ".", status=2).stderr
    project.edit("retake-results/results.json", "cart.steps/001.actual.png", "../cart.yaml")
    assert "outside its folder" in retake("approve", ".", status=2).stderr


def test_a_write_that_fails_damages_no_golden(approved, program):
    before = approved.files()
    approved.edit("site/index.html", "'Bought'", "'Bought many things '.repeat(9)")
    approved.edit("site/index.html", "#0d6efd", "#fd6e0d")
    approved.check(status=1)
    # There is room for the first picture, and not for the second.
    room = len(approved.files("retake-results/cart.steps")["002.actual.png"]) - 1
    assert len(approved.files("retake-results/cart.steps")["001.actual.png"]) < room

    done = subprocess.run([program, "approve"], cwd=approved.folder, capture_output=True, text=True,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert done.returncode == 2 and "cart/bought.png" in done.stderr
    assert approved.files() == before


def test_unused_goldens_are_listed_and_only_those_are_pruned(approved, retake):
    shutil.copytree(approved.folder / "cart", approved.folder / "gone")
    approved.write("cart/mine.png", "not a golden")
    approved.edit("cart.yaml", "name: bought", "compare: false")
    output = approved.check()
    assert "cart/bought.png" in output and "gone/home-page.png" in output and "mine.png" not in output

    retake("prune", ".", "--dry-run")
    assert "bought.png" in approved.files()
    retake("prune", ".")
    assert set(approved.files()) == {"goldens.json", "home-page.png", "home-page.elements", "mine.png"}
    assert not (approved.folder / "gone").exists()
    assert "Unused" not in approved.check()


def test_a_manifest_cannot_reach_outside_its_folder(approved, retake):
    approved.edit("cart/goldens.json", "bought.png", "../site/index.html")
    assert "outside its folder" in retake("check", ".", status=2).stderr
    retake("prune", ".")
    assert (approved.folder / "site/index.html").exists()
