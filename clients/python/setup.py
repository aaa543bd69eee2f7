"""Generates the package retake.v1 from the repository's proto/ folder as the client is built."""

import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

PROTO = Path(__file__).resolve().parents[2] / "proto"


class BuildWithStubs(build_py):
    def run(self) -> None:
        super().run()
        # Debian's grpc_tools is too old for the schema, so the compiler that builds Retake itself comes first.
        plugin = shutil.which("grpc_python_plugin")
        protoc = ["protoc", f"--plugin=protoc-gen-grpc_python={plugin}"] if plugin else [
            sys.executable, "-m", "grpc_tools.protoc"]
        subprocess.run([*protoc, f"-I{PROTO}", f"--python_out={self.build_lib}", f"--grpc_python_out={self.build_lib}",
                        *map(str, PROTO.glob("retake/v1/*.proto"))], check=True)
        Path(self.build_lib, "retake/v1/__init__.py").touch()


# Generated code needs libraries at least as new as its generator.
setup(cmdclass={"build_py": BuildWithStubs},
      install_requires=[f"{name}>={version(name)}" for name in ("grpcio", "protobuf")])
