"""retake mcp."""

import base64
import json
import subprocess

import pytest

from serving import Recorded, png_size


@pytest.fixture
def through_sdk(root, program, tmp_path):
    def run(calls, *arguments):
        heard = json.loads(subprocess.run(
            ["node", root / "tests/service/mcp_client.mjs", json.dumps(calls), program, "mcp", "--dir", tmp_path,
             *arguments], stdout=subprocess.PIPE, check=True, timeout=120).stdout)
        assert heard["errors"] == []
        return heard["tools"], heard["results"]

    return run


@pytest.fixture
def server(program, tmp_path):
    with subprocess.Popen([program, "mcp", "--dir", tmp_path], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as process:
        yield process
        process.terminate()


def send(server, **message):
    print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)


def call(server, number, **arguments):
    send(server, id=number, method="tools/call", params={"name": "browser_action", "arguments": arguments})


def hear(server):
    return json.loads(server.stdout.readline())


def transcripts(folder):
    return [Recorded(path.read_bytes()) for path in sorted(folder.glob("*.retake"))]


def test_the_official_sdk_drives_a_browser(through_sdk, site, tmp_path):
    launch = {"action": "launch", "url": site.url}
    [tool, _], results = through_sdk([
        {"action": "click", "coordinate": "1,1"}, launch, {"action": "click", "coordinate": "9999,1"},
        {"action": "click", "coordinate": "20,20"}, {"action": "type", "text": "naïve \"text\"\n"},
        {"action": "close"}, {"action": "close"}, launch])

    assert tool["name"] == "browser_action"
    assert set(tool["inputSchema"]["properties"]) > {"action", "url", "coordinate", "text", "selector", "force"}
    assert "secret_name" not in tool["inputSchema"]["properties"]
    assert all(rule in tool["description"] for rule in ["Start with launch", "end with close", "1024x720", "centre"])
    assert [result["isError"] for result in results] == [True, False, True] + [False] * 5
    assert [len(result["content"]) for result in results] == [1, 2, 1, 2, 2, 1, 1, 2]
    assert "launch comes first" in results[0]["content"][0]["text"]
    text, image = results[4]["content"]
    assert 'typed naïve "text"' in text["text"]
    assert image["mimeType"] == "image/png" and png_size(base64.b64decode(image["data"])) == (1024, 720)
    assert [(len(run.steps), run.end.reason) for run in transcripts(tmp_path)] == [(4, ""), (1, "the MCP client left")]


def test_the_format_and_the_viewport_can_be_set(through_sdk, site, tmp_path):
    launch = {"action": "launch", "url": site.url}
    [tool, _], [result] = through_sdk([launch], "--format", "webp", "--viewport", "900x600")
    assert "900x600" in tool["description"] and result["content"][1]["mimeType"] == "image/webp"
    assert transcripts(tmp_path)[0].steps[0].screenshot.width == 900


def test_bad_messages_get_errors_and_the_server_goes_on(server):
    server.stdin.write("not json\n\r\n[]\n" + "x" * (5 << 20) + "\n")
    send(server, id="a", method="resources/list")
    send(server, id=0, method="tools/call", params={"name": "another"})
    send(server, method="notifications/unknown")
    assert [(reply["id"], reply["error"]["code"]) for reply in (hear(server) for _ in range(5))] == [
        (None, -32700), (None, -32600), (None, -32600), ("a", -32601), (0, -32602)]
    for asked, agreed in [("2024-11-05", "2024-11-05"), ("2026-07-28", "2025-11-25"), ("1999", "2025-11-25")]:
        send(server, id=1, method="initialize", params={"protocolVersion": asked})
        assert hear(server)["result"]["protocolVersion"] == agreed


def test_a_request_may_name_its_own_revision(server):
    def ask(method, revision="2026-07-28", **meta):
        meta = {"protocolVersion": revision, "clientCapabilities": {}, **meta}
        send(server, id=1, method=method,
             params={"_meta": {f"io.modelcontextprotocol/{key}": value for key, value in meta.items()}})
        return hear(server)

    found, listed = ask("server/discover")["result"], ask("tools/list")["result"]
    assert found["supportedVersions"][0] == "2026-07-28" and found["capabilities"] == {"tools": {}}
    for result in (found, listed):
        assert result["resultType"] == "complete" and {"ttlMs", "cacheScope", "_meta"} < set(result)
    assert len(json.dumps(listed)) < 8000
    refusal = ask("tools/list", "2099-01-01")["error"]
    assert refusal["code"] == -32022
    assert refusal["data"] == {"supported": found["supportedVersions"], "requested": "2099-01-01"}
    assert ask("tools/list", clientCapabilities=None)["error"]["code"] == -32602
    assert ask("ping")["error"]["code"] == -32601


def test_the_one_revision_that_has_batches_gets_them(server):
    send(server, id=0, method="initialize", params={"protocolVersion": "2025-03-26"})
    assert hear(server)["result"]["protocolVersion"] == "2025-03-26"
    batch = [{"id": 1, "method": "tools/call", "params": {"name": "recording", "arguments": {"operation": "list"}}},
             {"method": "notifications/initialized"}, {"id": 2, "method": "ping"}]
    print(json.dumps(batch), file=server.stdin, flush=True)
    assert sorted(reply["id"] for reply in hear(server) if "result" in reply) == [1, 2]


def test_pings_and_cancellations_are_heard_during_a_call(server, site):
    call(server, 1, action="launch", url=site.url + "/held")
    call(server, 2, action="click", coordinate="450,300")
    send(server, method="notifications/cancelled", params={"requestId": 2})
    send(server, id=3, method="ping")
    assert hear(server) == {"jsonrpc": "2.0", "id": 3, "result": {}}
    site.release.set()
    call(server, 4, action="click", coordinate="450,300")
    server.stdin.close()
    first, last = map(json.loads, server.stdout)
    assert (first["id"], last["id"]) == (1, 4) and "click 1" in last["result"]["content"][0]["text"]
    assert server.wait() == 0


def test_sigterm_during_a_call_finishes_the_transcript(server, site, tmp_path):
    call(server, 1, action="launch", url=site.url + "/held")
    site.holding.wait()
    server.terminate()
    assert server.wait(20) == 0 and transcripts(tmp_path)[0].end


def test_a_model_types_a_named_secret_without_seeing_it(through_sdk, site, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", "Tr0ub4dor3")
    page = "data:text/html,<input autofocus onchange=console.log(value,value.length,value.charCodeAt(0))>"
    [tool, _], results = through_sdk([
        {"action": "launch", "url": page}, {"action": "type", "secret_name": "SHOP_PASSWORD"},
        {"action": "press", "text": "Enter"}, {"action": "type", "secret_name": "OTHER"},
        {"action": "type", "text": "An0ther-one", "secret": True}, {"action": "close"}], "--secret", "SHOP_PASSWORD")
    assert tool["inputSchema"]["properties"]["secret_name"]["enum"] == ["SHOP_PASSWORD"]
    assert "Secret1xxx 10 84" in results[2]["content"][0]["text"]
    assert results[3]["isError"] and "one of SHOP_PASSWORD" in results[3]["content"][0]["text"]
    [transcript] = tmp_path.glob("*.retake")
    for secret in ("Tr0ub4dor3", "An0ther-one"):
        assert secret not in json.dumps([tool, results]) and secret.encode() not in transcript.read_bytes()


def test_every_launch_has_the_storage_state(through_sdk, site, tmp_path):
    (tmp_path / "state.json").write_text(json.dumps({"cookies": [{"name": "user", "value": "ada", "url": site.url}]}))
    through_sdk([{"action": "launch", "url": site.url}, {"action": "close"}],
                "--storage-state", tmp_path / "state.json")
    assert transcripts(tmp_path)[0].kinds.count("storage") == 1
