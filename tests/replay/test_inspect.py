def test_points_at_each_kind_of_trouble(record, findings):
    record({"click": "900,500"}, {"type": "lost"}, "#dead", "#lost", "#arm", "#load", "#fire", "#count",
           *["#dead", "scroll_down"] * 3, "#nowhere", status=2)
    found = findings("run.retake")
    assert found[:4] == [(2, "hit_nothing"), (3, "changed_nothing"), (4, "changed_nothing"), (5, "failed_request")]
    assert {(8, "page_error"), (10, "loop"), (16, "step_error")} <= set(found)
    assert [kind for step, kind in found if step in (7, 9)] == []


def test_a_sound_run_has_none(record, retake):
    record("#count", "#count", "#count", "#word", {"type": "hello"})
    lines = retake("inspect", "run.retake").stdout.splitlines()
    assert [line.split()[:2] for line in lines[:7]] == [
        [str(index), action] for index, action in enumerate(["launch", *["click"] * 4, "type", "close"], 1)]
    assert lines[-1] == "No sign of trouble."


def test_a_click_on_nothing_is_flagged_though_it_takes_the_focus_from_a_field(record, site, findings):
    site.answers["/"] = b"""<!doctype html><input autofocus placeholder=Name><p><input id=word></p>
        <p id=menu>An open menu</p><body onclick="if (event.y > 600) menu.hidden = true" style='height: 700px'>"""
    record({"click": "900,500"}, "#word", {"type": "hello"}, {"click": "900,400"}, "#word", {"click": "900,650"})
    assert findings("run.retake") == [(2, "hit_nothing"), (5, "hit_nothing")]


def test_a_past_step_answers_questions(record, retake, site, tmp_path):
    record("#count", "#load", "#count")
    recorded = (tmp_path / "run.retake").read_bytes()

    def ask(*arguments, status=0):
        done = retake("inspect", "run.retake", *arguments, status=status)
        return done.stdout + done.stderr

    assert ask("--step", 3, "--evaluate", "({count, rounds})") == '{"count":1,"rounds":6}\n'
    assert '- button "2" [ref=e4]\n' in ask("--outline")
    number = ask("--step", 3).split("Requests:\n")[1].split(".")[0].strip()
    answer = ask("--request", number)
    assert f"GET {site.url}rounds\n" in answer and answer.endswith("\n\n6\n")
    for arguments, words in [(["--step", 9, "--outline"], "there is no step 9"), (["--request", 99], "no request 99"),
                             (["--step", 1, "--evaluate", "absent"], "absent is not defined"),
                             (["--outline", "--request", 1], "one of --evaluate")]:
        assert words in ask(*arguments, status=2)
    assert site.requests == [] and (tmp_path / "run.retake").read_bytes() == recorded
