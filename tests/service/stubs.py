"""The client that protoc generates from proto/, as a user in another language would make it."""

import atexit
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PROTO = Path(__file__).resolve().parents[2] / "proto"
FOLDER = tempfile.mkdtemp(prefix="retake-stubs-")
atexit.register(shutil.rmtree, FOLDER)
subprocess.run(["protoc", f"-I{PROTO}", f"--python_out={FOLDER}", f"--grpc_python_out={FOLDER}",
                f"--plugin=protoc-gen-grpc_python={shutil.which('grpc_python_plugin')}",
                *PROTO.glob("retake/v1/*.proto")], check=True)
sys.path.insert(0, FOLDER)

from retake.v1 import browser_service_pb2 as browser  # noqa: E402
from retake.v1 import replay_service_pb2 as replay  # noqa: E402
from retake.v1 import results_pb2 as results  # noqa: E402
from retake.v1 import step_pb2 as steps  # noqa: E402
from retake.v1.browser_service_pb2_grpc import BrowserServiceStub  # noqa: E402
from retake.v1.replay_service_pb2_grpc import ReplayServiceStub  # noqa: E402
from retake.v1.transcript_pb2 import Transcript  # noqa: E402

__all__ = ["BrowserServiceStub", "ReplayServiceStub", "Transcript", "browser", "replay", "results", "steps"]
