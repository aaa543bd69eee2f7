"""The Python client's source archive, and a wheel that is built from it and holds the program."""

import platform
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from wheel.wheelfile import WheelFile

HERE = Path(__file__).parent
ROOT = HERE.parent.parent


def build_client(work: Path) -> tuple[Path, Path]:
    """The source archive, and the wheel without the program."""
    for part in ["clients/python", "proto"]:  # setuptools leaves its files in the source.
        shutil.copytree(ROOT / part, work / part)
    shutil.copy(ROOT / "LICENSE", work)
    built = subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", work, work / "clients/python"],
                           stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if built.returncode != 0:
        raise SystemExit(built.stdout)
    return next(work.glob("*.tar.gz")), next(work.glob("*.whl"))


def add_program(client: Path, prefix: Path, glibc_minor: int, out: Path, quick: bool) -> None:
    tag = f"manylinux_2_{glibc_minor}_{platform.machine()}"
    compression = zipfile.ZIP_STORED if quick else zipfile.ZIP_DEFLATED
    path = out / client.name.replace("-any.whl", f"-{tag}.whl")
    with zipfile.ZipFile(client) as pure, WheelFile(path, "w", compression) as wheel:
        wheel.write(HERE / "launcher.py", "retake_program/__init__.py")
        for file in sorted(prefix.rglob("*")):
            if file.is_file():
                wheel.write(file, f"retake_program/{file.relative_to(prefix)}")
        for entry in pure.infolist():
            content = pure.read(entry)
            if entry.filename.endswith(".dist-info/WHEEL"):
                content = content.replace(b"Purelib: true", b"Purelib: false").replace(b"-any", f"-{tag}".encode())
            if entry.filename.endswith(".dist-info/entry_points.txt"):
                content += b"\n[console_scripts]\nretake = retake_program:main\n"
            if not entry.filename.endswith(".dist-info/RECORD"):
                wheel.writestr(entry, content)
