"""A model's side of `retake mcp`."""

import json
import re


class Agent:
    """Calls the tools through mcp_relay.mjs. Each call returns its text, and must fail only if it is meant to."""

    def __init__(self, relay):
        self.relay = relay
        self.content = []

    def call(self, tool, arguments, fails):
        print(json.dumps({"name": tool, "arguments": arguments}), file=self.relay.stdin, flush=True)
        result = json.loads(self.relay.stdout.readline())
        self.content = result["content"]
        assert result["isError"] == fails, self.content[0]["text"]
        return self.content[0]["text"]

    def act(self, action, fails=False, **arguments):
        return self.call("browser_action", {"action": action, **arguments}, fails)

    def ask(self, operation, fails=False, **arguments):
        return self.call("recording", {"operation": operation, **arguments}, fails)


def ref(outline, line):
    """The ref on the first line that has this text."""
    found = re.search(re.escape(line) + r".*\[ref=(\w+)\]", outline)
    assert found, f"no {line} in\n{outline}"
    return found[1]


def recording_in(reply):
    return re.search(r"Recording: (\S+)", reply)[1]
