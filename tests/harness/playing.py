"""Short ways to write a page, and to read what came of it."""

import pytest

CLICK = {"click": "100,25"}
only_virtual = pytest.mark.parametrize("clock", ["virtual"])


def button(script):
    """A page with a button at CLICK."""
    return f"<button class=big id=go>go</button><script>go.onclick = async event => {{ {script} }}</script>"


def script(source):
    return f"<script type=module>{source}</script>"


class Step:
    def __init__(self, result):
        self.result = result
        self.fields = result["step"]
        self.text = self.fields["text"]
        self.url = self.fields.get("url")
        self.logs = [entry.get("text", "") for entry in self.fields.get("logs", [])]
        self.picture = self.fields.get("screenshot", {}).get("blob_id")

    @property
    def size(self):
        return self.fields["screenshot"]["width"], self.fields["screenshot"]["height"]

    @property
    def page_ms(self):
        return self.fields["timing"].get("page_clock_ms", 0)

    @property
    def aspects(self):
        return [difference["aspect"].removeprefix("ASPECT_") for difference in self.result.get("differences", [])]


class Run(list):
    """The steps of a run, the launch first, without the final close."""

    def __init__(self, result, site=None):
        super().__init__(Step(step) for step in result["steps"] if "close" not in step["step"]["action"])
        self.result = result
        self.site = site

    @property
    def logs(self):
        return [line for step in self for line in step.logs]
