"""What a user of the wheel would write. test_install.py runs it."""

import os

import pytest

import retake
from retake.v1.action_pb2 import Action


def test_a_golden(retake_page):
    retake_page.launch(os.environ["SHOP"], viewport=(700, 200))
    retake_page.click(role="button", name="Buy")
    retake_page.check("bought")


def test_every_action_has_a_method(retake_page):
    page = retake_page
    steps = [
        page.launch(os.environ["SHOP"], viewport=(700, 200), locale="de-DE"),
        page.fill("Tea", role="textbox", name="Note", within="body"), page.type("s"), page.press("End"),
        page.expect(role="textbox", value="Teas"), page.upload(__file__, selector="[type=file]"),
        page.click(text="Buy", button="left", modifiers=["Shift"]), page.hover(5, 5), page.mouse_down(),
        page.mouse_up(6, 6), page.drag((5, 90), "p", via=[(9, 90)]), page.wheel(0, 10), page.scroll_down(),
        page.scroll_up(), page.scroll_to(0, 0), page.wait(0.1), page.wait_for(text="Tea"), page.resize(600, 200),
        page.screenshot(selector="p"), page.tab(),
        page.network(mocks=[{"request": "/made-up", "body": b"Made up"}]), page.navigate("/made-up"), page.back(),
        page.forward(), page.reload()]
    assert page.evaluate("navigator.language") == "de-DE"
    steps.append(page.step)
    assert "Made up" in page.outline()
    steps.append(page.step)
    with pytest.raises(retake.StepFailed) as no_story:
        page.story(limit=0.1)
    kinds = {step.action.WhichOneof("kind"): step for step in [*steps, no_story.value.step]}
    assert {*kinds, "close"} == {field.name for field in Action.DESCRIPTOR.oneofs_by_name["kind"].fields}
    assert kinds["click"].logs[0].text == "bought"
    assert kinds["navigate"].requests[0].body_size == len("Made up")
    with pytest.raises(TypeError, match="one of selector="):
        page.click(text="Buy", selector="button")
