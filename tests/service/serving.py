"""A running `retake serve`, and short ways to talk to it."""

import json
import os
import queue
import struct
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress

import grpc
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from stubs import BrowserServiceStub, ReplayServiceStub, Transcript, browser

Code = grpc.StatusCode
CLOSE = {"close": {}}
PATIENCE = 60
# Every address in these tests is on loopback, whatever proxy the environment names.
# No channel takes over another's connection, whose service may have been killed.
DIRECT = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]


def launch(url, **settings):
    return {"launch": {"url": url, "settings": settings}}


def click(x=450, y=300):
    return {"click": {"target": {"point": {"x": x, "y": y}}}}


def logs(step):
    return [entry.text for entry in step.logs]


def png_size(data):
    assert data.startswith(b"\x89PNG")
    return struct.unpack(">II", data[16:24])


def until(condition):
    """Waits for what another process is about to do, and returns the condition's value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)
    return value


def alive(processes):
    living = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                living.append(process)
    return living


def get(url, headers=None, context=None):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context))
    with opener.open(urllib.request.Request(url, headers=headers or {}), timeout=PATIENCE) as reply:
        return reply.read().decode()


@contextmanager
def refused(code, text=""):
    with pytest.raises(grpc.RpcError) as caught:
        yield
    assert (caught.value.code(), text in caught.value.details()) == (code, True), caught.value.details()


class Recorded:
    """A transcript, read with one call."""

    def __init__(self, data):
        transcript = Transcript()
        transcript.ParseFromString(data)
        self.kinds = [record.WhichOneof("kind") for record in transcript.records]
        self.header = transcript.records[0].header
        self.steps = [record.step for record in transcript.records if record.HasField("step")]
        self.blobs = {record.blob.id: record.blob.data for record in transcript.records if record.HasField("blob")}
        self.end = transcript.records[-1].end if self.kinds[-1] == "end" else None


class Stream:
    """A Drive call, used a request at a time."""

    def __init__(self, stub):
        self.requests = queue.Queue()
        self.call = stub.Drive(iter(self.requests.get, None))

    def send(self, action=None, **fields):
        self.requests.put(browser.DriveRequest(action=action, **fields))
        return next(self.call)

    def finish(self):
        self.requests.put(None)
        assert list(self.call) == []


class Service:
    def __init__(self, program, folder, *arguments, listen="127.0.0.1:0", env=None):
        self.folder = folder / "transcripts"
        self.profiles = folder / "tmp"
        self.profiles.mkdir(parents=True, exist_ok=True)
        self.process = subprocess.Popen(
            [program, "serve", "--json", "--listen", listen, "--dir", self.folder, *map(str, arguments)],
            stdout=subprocess.PIPE, env={**os.environ, "TMPDIR": str(self.profiles), **(env or {})})
        addresses = json.loads(self.process.stdout.readline())
        self.address, self.http = addresses["grpc"], addresses.get("http")
        self.connect(grpc.insecure_channel(self.address.replace("0.0.0.0", "127.0.0.1"), DIRECT))

    def connect(self, channel):
        self.channel = channel
        self.browser = BrowserServiceStub(channel)
        self.replay = ReplayServiceStub(channel)

    def act(self, session="", action=None, timeout=PATIENCE, metadata=None, **fields):
        return self.browser.Act(browser.ActRequest(session_id=session, action=action, **fields), timeout, metadata)

    def open(self, url, **settings):
        reply = self.act("", launch(url, **settings))
        assert not reply.step.HasField("error"), reply.step.text
        return reply.session_id

    def run(self, *actions, **fields):
        return list(self.browser.Run(browser.RunRequest(actions=actions, **fields), PATIENCE))

    def path(self, session):
        return self.folder / f"{session}.retake"

    def recorded(self, session):
        return Recorded(self.path(session).read_bytes())

    def healthy(self, name=b""):
        check = self.channel.unary_unary("/grpc.health.v1.Health/Check")
        return {b"\x08\x01": True, b"\x08\x02": False}[check(b"\x0a" + bytes([len(name)]) + name, PATIENCE)]

    def metric(self, name, **labels):
        families = text_string_to_metric_families(get(self.http + "/metrics"))
        return sum(sample.value for family in families for sample in family.samples
                   if sample.name == name and labels.items() <= sample.labels.items())

    def browsers(self):
        """The leader of each browser's process group, the spare's included."""
        return alive(psutil.Process(self.process.pid).children())

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def stop(self):
        """Stops it as an operator would, and checks that it leaves nothing behind."""
        self.channel.close()
        if self.process.poll() is not None:
            return
        descendants = self.descendants()
        try:
            self.process.terminate()
            assert self.process.wait(PATIENCE) == 0
        finally:
            self.process.kill()
        until(lambda: not alive(descendants))
        assert list(self.profiles.iterdir()) == []
