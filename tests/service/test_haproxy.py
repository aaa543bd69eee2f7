"""Two services behind real HAProxy, set up by docs/haproxy.cfg."""

import csv
import os
import shutil
import socket
import subprocess

import grpc

from serving import DIRECT, Stream, click, launch, logs, until
from stubs import BrowserServiceStub


def states(stats):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(stats))
        connection.sendall(b"show stat\n")
        rows = csv.DictReader(connection.makefile())
        return {row["svname"]: (row["status"], row["check_status"].removeprefix("* "))
                for row in rows if row["svname"] in ("one", "two")}


def test_streams_spread_and_survive_the_draining_of_a_service(serve, site, root, tmp_path):
    one, two = (serve("--http", "127.0.0.1:0", "--drain", 600) for _ in range(2))
    front, stats = tmp_path / "front", tmp_path / "stats"
    (tmp_path / "global.cfg").write_text(f"global\n  stats socket {stats}\n")
    environment = {**os.environ, "RETAKE_FRONT": f"unix@{front}", "RETAKE_ONE": one.address, "RETAKE_TWO": two.address,
                   "RETAKE_ONE_HTTP_PORT": one.http.rpartition(":")[2],
                   "RETAKE_TWO_HTTP_PORT": two.http.rpartition(":")[2]}
    program = shutil.which("haproxy", path=os.environ["PATH"] + ":/usr/sbin")
    haproxy = subprocess.Popen([program, "-db", "-f", tmp_path / "global.cfg", "-f", root / "docs/haproxy.cfg"],
                               env=environment)
    channel = grpc.insecure_channel(f"unix:{front}", DIRECT)
    try:
        up = ("UP", "L7OK")
        until(lambda: stats.exists() and states(stats) == {"one": up, "two": up})

        def open_streams(count):
            streams = [Stream(BrowserServiceStub(channel)) for _ in range(count)]
            return {stream.send(launch(site.url)).session_id: stream for stream in streams}

        early = open_streams(4)
        assert [service.metric("retake_sessions_open") for service in (one, two)] == [2, 2]

        one.process.terminate()
        until(lambda: states(stats)["one"] == ("DOWN", "L7STS"))
        late = open_streams(2)
        assert all(two.path(session).exists() for session in late)

        for session, stream in early.items():
            assert logs(stream.send(click()).step) == ["click 1"]
            stream.finish()
            assert (one if one.path(session).exists() else two).recorded(session).end.reason == "its stream ended"
        assert one.process.wait(60) == 0
        for stream in late.values():
            assert logs(stream.send(click()).step) == ["click 1"]
            stream.finish()
    finally:
        channel.close()
        haproxy.kill()
        haproxy.wait()
