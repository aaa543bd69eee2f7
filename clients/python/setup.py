"""Adds the package retake.v1: generated from the repository's proto/ folder, or as a source archive holds it."""

import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py
from setuptools.command.sdist import sdist

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parent.parent
IS_ARCHIVE = (HERE / "retake/v1/action_pb2.py").exists()
# Debian's grpc_tools is too old for the schema, so the compiler that builds Retake itself comes first.
PLUGIN = shutil.which("grpc_python_plugin")


def add_messages(folder: str) -> None:
    if IS_ARCHIVE:
        shutil.copytree(HERE / "retake/v1", Path(folder, "retake/v1"), dirs_exist_ok=True)
        return
    protoc = ["protoc", f"--plugin=protoc-gen-grpc_python={PLUGIN}"] if PLUGIN else [
        sys.executable, "-m", "grpc_tools.protoc"]
    proto = REPOSITORY / "proto"
    outputs = [f"--{kind}_out={folder}" for kind in ("python", "pyi", "grpc_python")]
    subprocess.run([*protoc, f"-I{proto}", *outputs, *map(str, proto.glob("retake/v1/*.proto"))], check=True)
    Path(folder, "retake/v1/__init__.py").touch()


class BuildWithMessages(build_py):
    def run(self) -> None:
        super().run()
        add_messages(self.build_lib)


class ArchiveWithMessages(sdist):
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        super().make_release_tree(base_dir, files)
        add_messages(base_dir)
        if not IS_ARCHIVE:
            shutil.copy(REPOSITORY / "LICENSE", base_dir)


def requirements() -> list[str]:
    """Generated code needs libraries at least as new as its generator."""
    if IS_ARCHIVE or PLUGIN:
        return ["grpcio>=1.51", "protobuf>=4.21"]
    try:
        return [f"{name}>={version(name)}" for name in ("grpcio", "protobuf")]
    except ImportError:
        return []  # A build's first pass only asks for setup_requires.


# No way of writing the licence in pyproject.toml suits both Debian's setuptools and the newest.
setup(cmdclass={"build_py": BuildWithMessages, "sdist": ArchiveWithMessages}, license="Apache-2.0",
      setup_requires=[] if IS_ARCHIVE or PLUGIN else ["grpcio-tools"], install_requires=requirements())
