"""Many sessions at once, with browsers killed at random.

The suite runs it small. RETAKE_SOAK=16x10000 runs 16 sessions and 10,000 steps; add -s to see its figures.
"""

import os
import random
import signal
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import grpc

from serving import CLOSE, Code, alive, click, launch, logs, until
from stubs import steps

SESSIONS, STEPS = map(int, os.environ.get("RETAKE_SOAK", "4x100").split("x"))
STEPS_BETWEEN_KILLS = min(100, STEPS // 5)
MIB = 1 << 20


class Soak:
    def __init__(self, service, site):
        self.service, self.site = service, site
        self.random = random.Random(1)
        self.lock = threading.Lock()
        self.steps = self.kills = self.crashes = 0
        self.seen = set()
        self.memory = []
        self.told = {}

    def count(self, reply):
        with self.lock:
            self.told.setdefault(reply.session_id, []).append(reply.step.text)
            self.steps += 1
            if self.steps % STEPS_BETWEEN_KILLS == 0:
                self.memory.append(self.service.metric("process_resident_memory_bytes") / MIB)
                self.seen.update(self.service.descendants())
                with suppress(ProcessLookupError):
                    os.killpg(self.random.choice(self.service.browsers()).pid, signal.SIGKILL)
                    self.kills += 1

    def act(self, session, action):
        """The reply, or None if the browser has died."""
        try:
            reply = self.service.act(session, action, request_id=str(uuid.uuid4()))
        except grpc.RpcError as error:
            # Only a browser that is killed as it starts makes no step.
            assert "launch" in action and error.code() == Code.FAILED_PRECONDITION, error
            return None
        self.count(reply)
        if not reply.step.HasField("error"):
            return reply
        assert reply.step.error.kind == steps.ERROR_KIND_CRASH and reply.step.error.session_closed, reply.step.text
        with self.lock:
            self.crashes += 1
        self.service.act(reply.session_id, CLOSE)
        return None

    def client(self, name):
        while self.steps < STEPS:
            if not (first := self.act("", launch(f"{self.site.url}/?{name}"))):
                continue
            clicks = 0
            while self.steps < STEPS and (reply := self.act(first.session_id, click())):
                clicks += 1
                assert (reply.step.index, logs(reply.step)) == (clicks + 1, [f"{name} {clicks}"])
            self.service.act(first.session_id, CLOSE)


def test_killed_browsers_hang_mix_and_leak_nothing(serve, site):
    service = serve("--http", "127.0.0.1:0", "--max-sessions", SESSIONS)
    service.run(launch(site.url), CLOSE)
    until(service.browsers)
    descriptors = service.metric("process_open_fds")

    soak = Soak(service, site)
    with ThreadPoolExecutor(SESSIONS) as pool:
        list(pool.map(soak.client, [f"client{number}" for number in range(SESSIONS)]))
    assert soak.crashes > 0
    for session, texts in soak.told.items():
        recorded = service.recorded(session)
        assert recorded.end and [step.text for step in recorded.steps][:len(texts)] == texts

    service.run(launch(site.url), CLOSE)
    assert service.metric("retake_sessions_open") == 0
    until(lambda: len(service.browsers()) == 1 and set(alive(soak.seen)) <= set(service.descendants()))
    # The first count may have been taken while the spare browser was opening its own.
    until(lambda: service.metric("process_open_fds") <= descriptors + 3)
    early, late = soak.memory[:len(soak.memory) // 2], soak.memory[len(soak.memory) // 2:]
    print(f"\n{soak.steps} steps, {len(soak.told)} sessions, {soak.kills} kills, {soak.crashes} crashes; "
          f"at most {max(early):.1f} MiB in the first half and {max(late):.1f} MiB in the second")
    # AddressSanitizer holds on to freed memory, and looks for leaks itself.
    assert max(late) < max(early) + 8 or "ASAN_OPTIONS" in os.environ
