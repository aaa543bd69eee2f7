import contextlib
import json
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest


def changed(before, after):
    return {name for name in after if name.endswith(".png") and before.get(name) != after[name]}


def goldens(project, folder="cart"):
    return json.loads((project.folder / folder / "goldens.json").read_text())["sets"]


def hidden_files(project):
    return list(project.folder.rglob(".retake-*"))


@contextlib.contextmanager
def editing(path):
    content = json.loads(path.read_text())
    yield content
    path.write_text(json.dumps(content))


def recolor(project, *arguments):
    project.edit("site/index.html", "#0d6efd", "#fd6e0d")
    project.check(*arguments, status=1)


@contextlib.contextmanager
def halted_approval(project, program, *arguments, elements="cart.steps/002.elements"):
    """An approval that stands still, halfway through its drafts, at a file of the results that has become a pipe."""
    path = project.folder / "retake-results" / elements
    content = path.read_bytes()
    path.unlink()
    os.mkfifo(path)
    with subprocess.Popen([program, "approve", *arguments], cwd=project.folder) as process:
        with contextlib.suppress(BrokenPipeError), path.open("wb") as pipe:
            path.unlink()
            path.write_bytes(content)
            yield process
            pipe.write(content)


def wait_until_at_the_lock(process, folder):
    """Returns when the process has the folder open, as it has while it waits for its turn, or when it has ended."""
    deadline = time.monotonic() + 60
    while process.poll() is None:
        assert time.monotonic() < deadline
        with contextlib.suppress(OSError):
            if folder.resolve() in [link.readlink() for link in Path(f"/proc/{process.pid}/fd").iterdir()]:
                return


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
    shutil.copytree(approved.folder / "cart", approved.folder / ".before")
    approved.retake("approve")
    # There is room for the first picture, and not for the second.
    room = len(approved.files()["bought.png"]) - 1
    assert len(approved.files()["home-page.png"]) < room
    shutil.copytree(approved.folder / ".before", approved.folder / "cart", dirs_exist_ok=True)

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


def test_results_that_are_older_than_the_goldens_are_refused(approved, retake):
    recolor(approved, "--out", "old")
    approved.edit("site/index.html", "#fd6e0d", "#00aa00")
    approved.accept()
    newer = approved.files()
    os.utime(approved.folder / "old/results.json")
    for narrowing in [], ["--step", "1"]:
        refusal = retake("approve", "--out", "old", *narrowing, status=2).stderr
        assert "cart.yaml: the results are older than the goldens: the golden bought.png changed" in refusal
    assert approved.files() == newer


def test_old_results_neither_forget_a_newer_known_error_nor_replace_a_newer_tape(project, retake):
    project.write("site/data.txt", "one")
    project.append("site/index.html", "<script>fetch('/data.txt')</script>")
    project.append("cart.yaml", "tape: [/data.txt]\n")
    project.accept()
    project.check("--live", "--out", "old", status=1)
    project.write("site/data.txt", "two")
    project.accept("--live")
    assert "the tape changed" in retake("approve", "--out", "old", status=2).stderr
    assert "Nothing to approve" in retake("approve").stdout

    project.check("--live", "--out", "old", status=1)
    project.append("site/index.html", "<script>console.error('later')</script>")
    project.accept()
    refusal = retake("approve", "--out", "old", status=2).stderr
    assert "the known error" in refusal and "later" in refusal


def test_neither_pruning_nor_file_times_make_results_old(approved, retake):
    approved.edit("cart.yaml", "name: bought", "name: paid")
    approved.check(status=1)
    retake("prune", ".")
    for path in (approved.folder / "cart").iterdir():
        os.utime(path, (time.time() + 999,) * 2)
    retake("approve")
    approved.check()


def test_step_by_step_comes_to_the_same_as_all_at_once_and_names_the_new_errors(approved, retake, tmp_path_factory):
    approved.append("site/index.html", "<script>console.error('early'); onclick = () => console.error('late')</script>")
    recolor(approved)
    laptop = tmp_path_factory.mktemp("laptop")
    shutil.copytree(approved.folder, laptop, dirs_exist_ok=True)
    (laptop / "retake-results").rename(laptop / "download")

    first = retake("approve", "--out", "download", "--step", "2", cwd=laptop).stdout
    assert "now known in cart.yaml: " in first and "late" in first and "early" not in first
    assert "Approved 1 picture, and made 1 page error known" in first
    [second] = json.loads(retake("approve", "--out", "download", "--step", "1", "--json", cwd=laptop).stdout)[
        "known_errors"]
    assert second.startswith("cart.yaml: ") and "early" in second
    assert retake("approve", "--out", "download", cwd=laptop).stdout == "Nothing to approve\n"
    assert "made 2 page errors known" in retake("approve").stdout
    assert approved.files() == approved.files(laptop / "cart")


def test_a_step_that_could_be_one_of_several_is_refused(project, retake):
    project.write("other.yaml", "steps: [{launch: /, name: '2'}, reload]")
    project.check(status=1)
    assert "as in `retake approve cart.yaml --step 1`" in retake("approve", "--step", "1", status=2).stderr
    refusal = retake("approve", "other.yaml", "--step", "2", status=2).stderr
    assert "write --step number:1 or --step number:2" in refusal
    assert project.files() == project.files("other") == {}

    retake("approve", "other.yaml", "--step", "number:2")
    assert changed({}, project.files("other")) == {"002.png"}
    retake("approve", "--step", "name:2")
    assert changed({}, project.files("other")) == {"002.png", "2.png"} and project.files() == {}


@pytest.mark.parametrize("second", [["approve", "--variant", "300x200"], ["prune", "."]])
def test_two_changes_at_once_lose_nothing(approved, program, second):
    approved.append("cart.yaml", "viewports: [300x200, 400x200]\n")
    approved.check(status=1)
    with halted_approval(approved, program, "--variant", "400x200", elements="cart@400x200.steps/002.elements") as one:
        other = subprocess.Popen([program, *second], cwd=approved.folder)
        wait_until_at_the_lock(other, approved.folder)
    assert [one.returncode, other.wait(60)] == [0, 0]
    variants = [entry.get("variant", "") for entry in goldens(approved)]
    assert variants == (["400x200"] if second[0] == "prune" else ["", "300x200", "400x200"])


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_approval_does_all_or_nothing(approved, program, stop):
    before = approved.files()
    recolor(approved)
    with halted_approval(approved, program) as process:
        assert hidden_files(approved)
        process.send_signal(stop)
    assert hidden_files(approved) == []
    outcome = process.returncode, changed(before, approved.files())
    assert outcome in [(2, set()), (0, {"home-page.png", "bought.png"})]


@pytest.mark.parametrize("command, status", [("check", 1), ("approve", 0), ("prune", 0)])
def test_the_next_command_clears_up_after_an_approval_that_was_killed(approved, program, retake, command, status):
    before = approved.files()
    recolor(approved)
    with halted_approval(approved, program) as process:
        process.kill()
    assert hidden_files(approved)
    retake(command, ".", status=status)
    assert hidden_files(approved) == []
    assert changed(before, approved.files()) == ({"home-page.png", "bought.png"} if command == "approve" else set())


def test_a_check_finishes_an_approval_that_was_killed_after_it_committed(approved, retake):
    before = approved.files()
    recolor(approved)
    retake("approve")
    after = approved.files()
    folder = approved.folder / "cart"
    (folder / ".retake-committed").mkdir()
    (folder / "bought.png").rename(folder / ".retake-committed/bought.png")
    (folder / "bought.png").write_bytes(before["bought.png"])
    approved.check()
    assert approved.files() == after


def propose_events(project, events, differing=()):
    """Makes the last check one whose steps had these events, and in which the `differing` steps failed for them."""
    with editing(project.folder / "retake-results/results.json") as results:
        [run] = results["runs"]
        entries = [{"step": key, "lines": [line]} for key, line in events.items()]
        run["flow"]["proposal"].update(events_noted=True, events=entries)
        for step, key in zip(run["steps"], ["home-page", "bought"]):
            step["key"] = key
            if key in differing:
                run["outcome"] = step["outcome"] = "OUTCOME_DIFFERENT"
                step["differences"] = [{"aspect": "ASPECT_EVENTS", "unexpected": [events.get(key, "")]}]


def test_events_are_noted_and_then_approved_with_their_step(approved, retake):
    def events():
        return [(entry["step"], *entry["lines"]) for entry in goldens(approved)[0].get("events", [])]

    with editing(approved.folder / "cart/goldens.json") as manifest:
        manifest["sets"][0].pop("events_noted", None)
    approved.check()
    propose_events(approved, {"home-page": "hello", "bought": "sure?"})
    retake("approve")
    assert goldens(approved)[0]["events_noted"] and events() == [("bought", "sure?"), ("home-page", "hello")]

    approved.check(status=None)
    propose_events(approved, {"bought": "failed"}, differing=["home-page", "bought"])
    shutil.copytree(approved.folder / "cart", approved.folder / "saved")
    retake("approve", "--step", "1")
    assert events() == [("bought", "sure?")]
    shutil.copytree(approved.folder / "saved", approved.folder / "cart", dirs_exist_ok=True)
    retake("approve", "--step", "2")
    assert events() == [("bought", "failed"), ("home-page", "hello")] and "known_errors" not in goldens(approved)[0]

    approved.edit("cart/goldens.json", "hello", "newer")
    assert "the events of step home-page changed" in retake("approve", status=2).stderr


def test_neither_a_premature_picture_nor_a_run_that_stopped_is_approved(project, retake):
    project.check(status=1)
    with editing(project.folder / "retake-results/results.json") as results:
        results["runs"][0]["steps"][1]["step"]["screenshot"]["premature"] = True
    assert "step 2 shows a page that was still waiting" in retake("approve", status=2).stderr
    with editing(project.folder / "retake-results/results.json") as results:
        del results["runs"][0]["steps"][1:]
        results["runs"][0]["steps"][0]["step"]["error"] = {"kind": "ERROR_KIND_ACTION", "message": "not possible"}
    assert "step 1 ended in an error" in retake("approve", "--step", "1", status=2).stderr
    assert project.files() == {}


def test_a_golden_is_recompressed_and_an_edit_of_it_is_seen(project, retake):
    project.accept()
    golden, taken = project.files()["bought.png"], project.files("retake-results/cart.steps")["002.actual.png"]
    assert len(golden) < 0.7 * len(taken)
    retake("diff", "--exact", "cart/bought.png", "retake-results/cart.steps/002.actual.png")
    assert all("comparison" not in step for step in json.loads(project.check("--json"))["runs"][0]["steps"])

    # As an editor would that keeps the chunks that it does not know.
    other = project.files()["home-page.png"]
    (project.folder / "cart/bought.png").write_bytes(other[:other.index(b"rtKE")] + golden[golden.index(b"rtKE"):])
    assert "step 2 (bought)" in project.check(status=1)
