import functools
import shutil
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest


def slurm(task, first, last, count, step=1):
    values = {"ID": task, "MIN": first, "MAX": last, "COUNT": count, "STEP": step}
    return {f"SLURM_ARRAY_TASK_{name}": str(value) for name, value in values.items()}


def test_shards_cover_the_suite_and_merge_into_one_result(project, retake):
    for name in ["a", "b/cart", "z"]:
        project.write(f"{name}.yaml", "steps: [launch: /]")
    project.check("--shard", "1/3", status=1)
    project.check("--shard", "auto", env=slurm(10, 0, 20, 3, step=10), status=1)
    assert "shard 3/3 is missing" in retake("merge", status=2).stderr
    project.check("--shard", "auto/3", env={"JOB_COMPLETION_INDEX": "2"}, status=1)
    assert "too" in retake("merge", "retake-results", "retake-results/shard-2", status=2).stderr

    assert "4 new" in retake("merge", "retake-results", "--out", "all", status=1).stdout
    assert [run["name"] for run in project.results("all")["runs"]] == ["a.yaml", "b/cart.yaml", "cart.yaml", "z.yaml"]
    shutil.rmtree(project.folder / "retake-results")
    retake("approve", ".", "--out", "all")
    project.check()


def test_shards_of_different_suites_do_not_merge(project, retake):
    assert "Nothing ran" in project.check("--shard", "2/2")
    project.append("cart.yaml", "  - reload\n")
    project.check("--shard", "1/2", status=1)
    assert "its flows or its number of shards" in retake("merge", status=2).stderr


@pytest.mark.parametrize("shard, env, message", [
    ("0/2", {}, "not between 1 and 2"),
    ("2", {}, "expected I/N"),
    ("auto", {"SLURM_ARRAY_TASK_ID": "", "JOB_COMPLETION_INDEX": ""}, "neither"),
    ("auto", {"SLURM_ARRAY_TASK_ID": "", "JOB_COMPLETION_INDEX": "0"}, "as in auto/4"),
    ("auto", slurm(3, 1, 7, 3), "has gaps"),
    ("auto/4", slurm(1, 1, 2, 2), "size is 2"),
])
def test_a_bad_shard_is_refused(project, retake, shard, env, message):
    assert message in retake("check", ".", "--shard", shard, env=env, status=2).stderr


def test_the_check_before_a_sharded_one_cannot_be_approved(project, retake):
    project.check(status=1)
    project.check("--shard", "1/1", status=1)
    assert "merge its shards" in retake("approve", status=2).stderr
    retake("merge", status=1)
    assert "Approved 2 pictures" in retake("approve").stdout


def test_a_merged_shard_is_not_taken_for_a_new_one(approved, retake):
    approved.check("--shard", "1/2")
    approved.check("--shard", "2/2")
    retake("merge")
    approved.check("--shard", "2/2")
    assert "shard 1/2 is missing" in retake("merge", status=2).stderr


def test_a_merge_replaces_no_transcript_that_a_check_did_not_leave(project, retake):
    project.check("--shard", "1/1", status=1)
    project.write("cart.retake", "mine")
    assert "cart.retake is in the way" in retake("merge", "retake-results", "--out", ".", status=2).stderr
    assert (project.folder / "cart.retake").read_text() == "mine"


def test_a_shard_from_before_an_approval_is_stale(project, retake):
    project.check("--shard", "1/2", status=1)
    retake("approve", "--out", "retake-results/shard-1")
    project.check("--shard", "2/2")
    assert "shard 1/2 is stale: the goldens changed" in retake("merge", status=2).stderr
    retake("merge", "--allow-stale", status=1)


def test_a_shard_is_stale_once_a_file_that_it_was_served_changes(project, retake):
    project.write("site/my style.css", "p { color: red }")
    project.append("site/index.html", "<link rel=stylesheet href='my style.css'>")
    project.check("--shard", "1/2", status=1)
    project.write("site/my style.css", "p { color: tan }")
    project.check("--shard", "2/2")
    assert "shard 1/2 is stale: the served file my style.css changed" in retake("merge", status=2).stderr

    project.write("site/job.log", "No page asks for this.")
    project.check("--shard", "1/2", status=1)
    retake("merge", status=1)


def test_a_shard_is_stale_once_a_live_site_gives_another_script(project, retake):
    def check(shard):
        handler = functools.partial(SimpleHTTPRequestHandler, directory=project.folder / "site")
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
            threading.Thread(target=site.serve_forever, daemon=True).start()
            project.check("--shard", shard, "--base-url", f"http://127.0.0.1:{site.server_port}", status=1)
            site.shutdown()

    project.write("other.yaml", "steps: [launch: /]")
    project.append("site/index.html", "<script src=app.js></script>")
    project.write("site/app.js", "// one")
    check("2/2")
    project.write("site/app.js", "// two")
    check("1/2")
    refusal = retake("merge", status=2).stderr
    assert "shard 2/2 is stale" in refusal and "/app.js changed" in refusal
    check("2/2")
    retake("merge", status=1)


def test_a_shard_of_another_commit_or_ci_run_is_stale(project, retake):
    def git(*arguments):
        subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@example.com", *arguments], cwd=project.folder,
                       check=True, capture_output=True)

    git("init")
    git("add", ".")
    git("commit", "-m", "one")
    git("worktree", "add", "-b", "side", ".tree")
    git("pack-refs", "--all")
    git("commit", "--allow-empty", "-m", "two")
    project.check("--shard", "2/2", "--out", "../retake-results/shard-2", cwd=project.folder / ".tree")
    project.check("--shard", "1/2", env={"GITHUB_RUN_ID": "7"}, status=1)
    assert "shard 2/2 is stale: the Git revision went from" in retake("merge", status=2).stderr
    project.check("--shard", "2/2", env={"GITHUB_RUN_ID": "8"})
    assert "shard 1/2 is stale: the CI run went from GITHUB_RUN_ID=7" in retake("merge", status=2).stderr
    project.check("--shard", "2/2", env={"GITHUB_RUN_ID": "7", "GITHUB_RUN_ATTEMPT": "2"})
    retake("merge", status=1)
