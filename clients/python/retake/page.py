"""A session's actions."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Union

from retake.errors import Refused, RetakeError, StepFailed, refusals
from retake.golden import check_golden
from retake.v1.action_pb2 import Action, Target
from retake.v1.browser_service_pb2 import ActRequest, ToolCall
from retake.v1.results_pb2 import RunResult
from retake.v1.settings_pb2 import CLOCK_REAL
from retake.v1.step_pb2 import Download, Step

if TYPE_CHECKING:
    from retake.client import Client

#: A selector, a point, or the fields of retake.v1.Target.
Place = Union[str, tuple[float, float], Mapping[str, Any]]
Button = Literal["left", "middle", "right"]

# As in `retake check`. The time is 2025-01-15T10:00:00Z.
STEADY = {"start_time": {"seconds": 1_736_935_200}, "seed": hashlib.sha256(b"retake").digest(), "still_pictures": True}


class Page:
    """A browser session. Each action returns its settled Step, or raises StepFailed or Refused.

    `**target` stands for the fields of retake.v1.Target, such as selector=, text=, or role= with name=.
    """

    def __init__(self, client: Client, *, owns_client: bool = False) -> None:
        self.client = client
        self.session_id = ""
        #: The latest step.
        self.step = Step()
        #: For a page that was taken over, the verdict on the replay that led to it.
        self.replayed: RunResult | None = None
        #: Whether a launch is steady where it does not say.
        self.steady = False
        #: The folder from which `check` takes a relative path, and whether it approves.
        self.goldens = Path()
        self.approves = os.environ.get("RETAKE_APPROVE") == "1"
        self._has_real_clock = False
        self._owns_client = owns_client
        self._open = True

    def act(self, **action: Any) -> Step:
        """Runs any action, given as the fields of retake.v1.Action: `page.act(wheel={"delta_y": 120})`."""
        step = self._send(action=Action(**action))
        if step.HasField("error"):
            raise StepFailed(step)
        return step

    def call_tool(self, name: str, arguments: str | dict[str, Any] = "") -> Step:
        """Passes on a model's call as it was written. A call to any tool but browser_action closes the browser.

        A step that failed is returned like any other, since its text is what the model should see.
        """
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        return self._send(tool_call=ToolCall(name=name, input=text))

    def check(self, golden: str | Path, *, exact: bool | None = None,
              masks: Sequence[tuple[int, int, int, int]] = ()) -> None:
        """Compares the latest step's picture with a PNG file, and raises GoldenMismatch if it differs or is missing.

        Every pixel counts by default, unless the clock is real or something is not held. A mask is x, y, width and
        height, in the picture's pixels.
        """
        __tracebackhide__ = True
        if not self.step.HasField("screenshot"):
            raise RetakeError("the latest step has no picture to check")
        if self.step.screenshot.premature:
            raise RetakeError("the page was still waiting for a style or a script")
        if exact is None:
            exact = not self._has_real_clock and not self.step.not_held
        png = self.client.read_blob(self.session_id, self.step.screenshot.blob_id)
        check_golden(self.client, png, self.goldens / golden, exact=exact, masks=masks, approve=self.approves)

    def launch(self, url: str, *, viewport: tuple[int, int] | None = None, steady: bool | None = None,
               **settings: Any) -> Step:
        """Starts afresh. `settings` are fields of retake.v1.Settings, such as locale="de-DE".

        With `steady`, the date and the random numbers are those of `retake check`, and pictures hide the caret and
        freeze spinners, as goldens need.
        """
        if viewport:
            settings["viewport"] = {"width": viewport[0], "height": viewport[1]}
        if self.steady if steady is None else steady:
            settings = {**STEADY, **settings}
        return self.act(launch={"url": url, "settings": settings})

    def click(self, x: float | None = None, y: float | None = None, *, count: int = 1, button: Button | None = None,
              modifiers: Sequence[str] = (), **target: Any) -> Step:
        """Clicks a point or an element. With force=True, also a covered one."""
        return self.act(click={"target": _target(x, y, target), "count": count, "button": _button(button),
                               "modifiers": modifiers})

    def hover(self, x: float | None = None, y: float | None = None, *, modifiers: Sequence[str] = (),
              **target: Any) -> Step:
        return self.act(hover={"target": _target(x, y, target), "modifiers": modifiers})

    def drag(self, start: Place, end: Place, *, via: Sequence[tuple[float, float]] = (),
             modifiers: Sequence[str] = ()) -> Step:
        return self.act(drag={"from": _place(start), "to": _place(end), "via": [{"x": x, "y": y} for x, y in via],
                              "modifiers": modifiers})

    def mouse_down(self, x: float | None = None, y: float | None = None, *, button: Button | None = None,
                   **target: Any) -> Step:
        """With no target, this happens where the pointer is."""
        return self.act(mouse_down={"target": _optional_target(x, y, target), "button": _button(button)})

    def mouse_up(self, x: float | None = None, y: float | None = None, *, button: Button | None = None,
                 **target: Any) -> Step:
        return self.act(mouse_up={"target": _optional_target(x, y, target), "button": _button(button)})

    def wheel(self, delta_x: float, delta_y: float, *, modifiers: Sequence[str] = (), **target: Any) -> Step:
        """Turns the mouse wheel by so many CSS pixels."""
        return self.act(wheel={"target": _optional_target(None, None, target), "delta_x": delta_x, "delta_y": delta_y,
                               "modifiers": modifiers})

    def fill(self, value: str, *, secret: bool = False, **target: Any) -> Step:
        """Replaces a field's value, or chooses an option."""
        return self.act(fill={"target": _target(None, None, target), "text": value, "secret": secret})

    def upload(self, *files: str | Path, **target: Any) -> Step:
        """Gives files to a file input, or with no target to the chooser that opened last."""
        contents = [{"name": Path(file).name, "data": Path(file).read_bytes()} for file in files]
        return self.act(upload={"target": _optional_target(None, None, target), "files": contents})

    def type(self, text: str, *, secret: bool = False) -> Step:
        """Types into what has the focus. A secret is kept out of the transcript."""
        return self.act(type={"text": text, "secret": secret})

    def press(self, key: str, *, hold: float = 0) -> Step:
        return self.act(press={"key": key, "hold_ms": round(hold * 1000)})

    def scroll_down(self, distance: int = 0) -> Step:
        return self.act(scroll_down={"distance": distance})

    def scroll_up(self, distance: int = 0) -> Step:
        return self.act(scroll_up={"distance": distance})

    def scroll_to(self, x: float, y: float, **target: Any) -> Step:
        """Scrolls the page, or an element, to a position."""
        return self.act(scroll_to={"position": {"x": x, "y": y}, "target": _optional_target(None, None, target)})

    def wait(self, seconds: float) -> Step:
        """Lets page time pass."""
        return self.act(wait={"duration_ms": round(seconds * 1000)})

    def wait_for(self, *, hidden: bool = False, limit: float = 0, **target: Any) -> Step:
        """Lets page time pass until an element is visible, or hidden, for at most `limit` seconds if that is given."""
        return self.act(wait_for={"target": _target(None, None, target), "hidden": hidden,
                                  "limit_ms": round(limit * 1000)})

    def expect(self, **fields: Any) -> Step:
        """Fails unless the page is, or comes to be, as described: `page.expect(role="status", has_text="Saved *")`.

        The arguments are the fields of retake.v1.Expect and those of its target. `json` takes any JSON value.
        """
        target = {name: fields.pop(name) for name in list(fields) if name in Target.DESCRIPTOR.fields_by_name}
        if "json" in fields:
            fields["json"] = json.dumps(fields["json"])
        return self.act(expect={"target": _optional_target(None, None, target), **fields})

    def navigate(self, url: str) -> Step:
        return self.act(navigate={"url": url})

    def back(self) -> Step:
        return self.act(back={})

    def forward(self) -> Step:
        return self.act(forward={})

    def reload(self) -> Step:
        return self.act(reload={})

    def resize(self, width: int, height: int) -> Step:
        return self.act(resize={"viewport": {"width": width, "height": height}})

    def screenshot(self, *, full_page: bool = False, **target: Any) -> Step:
        return self.act(screenshot={"full_page": full_page, "target": _optional_target(None, None, target)})

    def tab(self, number: int | None = None, *, close: bool = False) -> Step:
        """Switches to the tab with this number, from 1, or closes it. The step's `tabs` lists them."""
        return self.act(tab={"number": number, "close": close})

    def evaluate(self, script: str, **target: Any) -> Any:
        """Runs JavaScript in the page, and returns its value. A function is given the target's element."""
        return json.loads(self.act(evaluate={"script": script, "target": _optional_target(None, None, target)}).result)

    def outline(self, *, search: str = "", in_view: bool = False, **target: Any) -> str:
        """Returns the roles, names and refs of the whole page or of one element, or its lines that have `search`."""
        element = _optional_target(None, None, target)
        return str(self.act(outline={"search": search, "in_view": in_view, "target": element}).outline)

    def request(self, number: int) -> str:
        """The headers and bodies of a request, by the number that it has in a step's `requests`."""
        return str(self.client.inspect(self.session_id, request=number).text)

    def read_download(self, download: Download) -> bytes:
        """The content of one of a step's `downloads`."""
        if download.problem:
            raise RetakeError(f"{download.name} was not kept: {download.problem}")
        return self.client.read_blob(self.session_id, download.blob_id)

    def network(self, **change: Any) -> Step:
        """Changes how later requests are answered. The arguments are the fields of retake.v1.ChangeNetwork."""
        return self.act(network=change)

    def story(self, *, limit: float = 0) -> Step:
        """Waits for the Storybook story that the page shows."""
        return self.act(story={"limit_ms": round(limit * 1000)})

    def close(self) -> None:
        """Closes the browser and finishes the transcript. Closing twice is fine."""
        was_open, self._open = self._open, False
        try:
            if was_open:
                self._send(action=Action(close={}))
        finally:
            if self._owns_client:
                self.client.close()

    def __enter__(self) -> Page:
        return self

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        # A failure to close must not hide the error that is on its way.
        with suppress(*([Refused] if error else [])):
            self.close()

    def _send(self, **fields: Any) -> Step:
        request = ActRequest(session_id=self.session_id, picture=self.client.picture, **fields)
        with refusals():
            reply = self.client.browser_service.Act(request, metadata=self.client.metadata)
        self.session_id = reply.session_id or self.session_id
        self.step = reply.step
        if self.step.action.HasField("launch"):
            self._has_real_clock = self.step.action.launch.settings.clock == CLOCK_REAL
        return self.step


def _button(name: Button | None) -> str | None:
    return name and f"BUTTON_{name.upper()}"


def _place(place: Place) -> dict[str, Any]:
    if isinstance(place, str):
        return {"selector": place}
    if not isinstance(place, Mapping):
        return {"point": {"x": place[0], "y": place[1]}}
    fields = {name: value for name, value in place.items() if value is not None}
    if "within" in fields:
        fields["within"] = _place(fields["within"])
    if len(fields.keys() & {kind.name for kind in Target.DESCRIPTOR.oneofs_by_name["kind"].fields}) != 1:
        raise TypeError("give x and y, or one of selector=, text=, role=, test_id= and ref=")
    return fields


def _target(x: float | None, y: float | None, fields: Mapping[str, Any]) -> dict[str, Any]:
    return _place(fields if x is None or y is None else {**fields, "point": {"x": x, "y": y}})


def _optional_target(x: float | None, y: float | None, fields: Mapping[str, Any]) -> dict[str, Any] | None:
    return _target(x, y, fields) if fields or x is not None or y is not None else None
