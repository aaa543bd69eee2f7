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
