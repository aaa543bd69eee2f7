"""Packs the program of a finished build as a tarball, an npm package, a Python wheel and a Debian package."""

import argparse
import json
import platform
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import program
import wheels

ROOT = Path(__file__).resolve().parents[2]
NODE_ARCHITECTURES = {"x86_64": "x64", "aarch64": "arm64"}


def write_archive(path: Path, parts: dict[str, Path], quick: bool) -> None:
    """`parts` are files and folders, by their names in the archive."""
    def for_everyone(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid = entry.gid = 0
        entry.uname = entry.gname = "root"
        entry.mode = 0o755 if entry.mode & 0o100 else 0o644
        return entry

    with tarfile.open(path, "w:gz", compresslevel=0 if quick else 6) as archive:
        for name, source in parts.items():
            archive.add(source, name, filter=for_everyone)


def write_npm_package(prefix: Path, version: str, work: Path, out: Path, quick: bool) -> None:
    subprocess.run(["node", ROOT / "clients/node/build.js", work], check=True)
    manifest = json.loads((ROOT / "clients/node/package.json").read_text())
    manifest.update(version=version, cpu=[NODE_ARCHITECTURES[platform.machine()]], libc=["glibc"])
    (work / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
    manual = prefix / "share/doc/retake"
    parts = {"package.json": work / "package.json", "dist": work / "dist", "bin": prefix / "bin", "lib": prefix / "lib",
             "lib/licenses": manual / "libraries", "example": prefix / "share/retake/example", "docs": manual / "docs",
             "proto": prefix / "include", "README.md": ROOT / "README.md", "LICENSE": ROOT / "LICENSE"}
    write_archive(out / f"retake-{version}.tgz", {f"package/{name}": path for name, path in parts.items()}, quick)


def write_debian_package(build: Path, work: Path, out: Path, quick: bool) -> None:
    compression = ["-D", "CPACK_DEBIAN_COMPRESSION_TYPE=none"] if quick else []
    subprocess.run(["cpack", "--config", build / "CPackConfig.cmake", "-B", work, *compression], check=True,
                   stdout=subprocess.DEVNULL)
    shutil.move(next(work.glob("retake_*.deb")), out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("out", type=Path, help="the folder for the packages, whose earlier ones are removed")
    parser.add_argument("--quick", action="store_true", help="leave the packages uncompressed")
    arguments = parser.parse_args()
    build, out, quick = arguments.build.resolve(), arguments.out.resolve(), arguments.quick
    out.mkdir(parents=True, exist_ok=True)
    for earlier in out.glob("retake[-_]*"):
        earlier.unlink()

    version = program.output_of(build / "retake", "--version").split()[1]
    with tempfile.TemporaryDirectory(prefix="retake-package-") as folder:
        work = Path(folder)
        name = f"retake-{version}-linux-{platform.machine()}"
        prefix = work / name
        program.bundle(build, prefix)
        write_archive(out / f"{name}.tar.gz", {name: prefix}, quick)
        write_npm_package(prefix, version, work / "npm", out, quick)
        source, client = wheels.build_client(work / "python")
        shutil.copy(source, out)
        wheels.add_program(client, prefix, program.oldest_glibc(prefix), out, quick)
        write_debian_package(build, work / "debian", out, quick)
    for package in sorted(out.iterdir()):
        print(f"{package.stat().st_size / 1e6:6.1f} MB  {arguments.out / package.name}")


if __name__ == "__main__":
    main()
