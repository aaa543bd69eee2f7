"""A session's actions."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from retake.errors import Refused, RetakeError, StepFailed, refusals
from retake.v1.action_pb2 import Action
from retake.v1.browser_service_pb2 import ActRequest, ToolCall
from retake.v1.results_pb2 import RunResult
from retake.v1.step_pb2 import Download, Step

if TYPE_CHECKING:
    from retake.client import Client


class Page:
    """A browser session. Each action returns its settled Step, or raises StepFailed or Refused."""

    def __init__(self, client: Client, *, owns_client: bool = False) -> None:
        self.client = client
        self.session_id = ""
        #: The latest step.
        self.step = Step()
        #: For a page that was taken over, the verdict on the replay that led to it.
        self.replayed: RunResult | None = None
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

    def launch(self, url: str, *, viewport: tuple[int, int] | None = None, **settings: Any) -> Step:
        """Starts afresh. `settings` are fields of retake.v1.Settings, such as locale="de-DE"."""
        if viewport:
            settings["viewport"] = {"width": viewport[0], "height": viewport[1]}
        return self.act(launch={"url": url, "settings": settings})

    def click(self, x: float | None = None, y: float | None = None, *, count: int = 1, **target: Any) -> Step:
        """Clicks a point, or an element. `target` has the fields of retake.v1.Target, here and in the other actions:

            page.click(role="button", name="Edit", within={"role": "row", "name": "Ada"})
        """
        return self.act(click={"target": _target(x, y, target), "count": count})

    def hover(self, x: float | None = None, y: float | None = None, **target: Any) -> Step:
        return self.act(hover={"target": _target(x, y, target)})

    def fill(self, value: str, *, secret: bool = False, **target: Any) -> Step:
        """Replaces a field's value, or chooses an option."""
        return self.act(fill={"target": _target(None, None, target), "text": value, "secret": secret})

    def upload(self, *paths: str | Path, **target: Any) -> Step:
        """Gives these files to a file input, or without a target to the chooser that opened last."""
        files = [{"name": Path(path).name, "data": Path(path).read_bytes()} for path in paths]
        return self.act(upload={"files": files, "target": target or None})

    def type(self, text: str, *, secret: bool = False) -> Step:
        """Types into what has the focus. A secret is kept out of the transcript."""
        return self.act(type={"text": text, "secret": secret})

    def press(self, key: str) -> Step:
        return self.act(press={"key": key})

    def scroll_down(self) -> Step:
        return self.act(scroll_down={})

    def scroll_up(self) -> Step:
        return self.act(scroll_up={})

    def wait(self, seconds: float) -> Step:
        """Lets page time pass."""
        return self.act(wait={"duration_ms": round(seconds * 1000)})

    def navigate(self, url: str) -> Step:
        return self.act(navigate={"url": url})

    def wait_for(self, *, hidden: bool = False, **target: Any) -> Step:
        """Lets page time pass until an element is visible, or is not."""
        return self.act(wait_for={"target": _target(None, None, target), "hidden": hidden})

    def tab(self, number: int | None = None, *, close: bool = False) -> Step:
        """Switches to the tab with this number, from 1, or closes it. The step's `tabs` lists them."""
        return self.act(tab={"number": number, "close": close})

    def evaluate(self, script: str, **target: Any) -> Any:
        """Runs JavaScript in the page, and returns its value. A function is given the target's element."""
        return json.loads(self.act(evaluate={"script": script, "target": target or None}).result)

    def outline(self, *, search: str = "", in_view: bool = False, **target: Any) -> str:
        """Returns the roles, names and refs of the whole page or of one element, or its lines that have `search`."""
        return str(self.act(outline={"search": search, "in_view": in_view, "target": target or None}).outline)

    def request(self, number: int) -> str:
        """The headers and bodies of a request, by the number that it has in a step's `requests`."""
        return str(self.client.inspect(self.session_id, request=number).text)

    def read_download(self, download: Download) -> bytes:
        """The content of one of a step's `downloads`."""
        if download.problem:
            raise RetakeError(f"{download.name} was not kept: {download.problem}")
        return self.client.read_blob(self.session_id, download.blob_id)

    def screenshot(self, *, full_page: bool = False) -> Step:
        return self.act(screenshot={"full_page": full_page})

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
        return self.step


def _target(x: float | None, y: float | None, fields: dict[str, Any]) -> dict[str, Any]:
    target = {name: value for name, value in fields.items() if value is not None}
    if x is not None and y is not None:
        target["point"] = {"x": x, "y": y}
    if len(target.keys() & {"point", "selector", "text", "role", "test_id", "ref"}) != 1:
        raise TypeError("give x and y, or one of selector=, text=, role=, test_id= and ref=")
    return target
