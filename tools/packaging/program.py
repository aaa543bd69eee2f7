"""Makes a folder in which the built program runs with no libraries of the system but the C and C++ runtimes."""

import re
import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
RUNTIMES = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|stdc\+\+|gcc_s)\.so\..*)")


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def libraries_of(program: Path) -> dict[str, Path]:
    """By the names that the loader looks for."""
    found = re.findall(r"^\s*(\S+) => (/.*) \(0x", output_of("ldd", program), re.MULTILINE)
    return {name: Path(path) for name, path in found if not RUNTIMES.fullmatch(name)}


def relink_expat(library: Path) -> None:
    """Debian's is the one library that needs glibc 2.36, for one function. Ubuntu 22.04 has 2.35."""
    subprocess.run(["cc", "-shared", "-fPIC", "-O2", "-s", "-o", library, HERE / "arc4random.c",
                    f"-Wl,-soname,{library.name},--wrap=arc4random_buf,--whole-archive", "-l:libexpat.a",
                    "-Wl,--no-whole-archive"], check=True)


def copy_licences(libraries: list[Path], folder: Path) -> None:
    """Also lists the Debian source package of each library, from which its source can be had."""
    # With a merged /usr, dpkg knows a file by only one of its two paths, and fails for the other.
    paths = [f"{top}{str(path.resolve()).removeprefix('/usr')}" for path in libraries for top in ("", "/usr")]
    owners = subprocess.run(["dpkg-query", "--search", *paths], capture_output=True, text=True).stdout
    packages = sorted({line.split(": ")[0] for line in owners.splitlines() if not line.startswith("diversion")})
    folder.mkdir(parents=True)
    for package in {name.split(":")[0] for name in packages}:
        shutil.copyfile(f"/usr/share/doc/{package}/copyright", folder / f"{package}.txt")
    sources = output_of("dpkg-query", "--show", "--showformat=${Package}: ${source:Package} ${source:Version}\n",
                        *packages)
    (folder / "SOURCES.txt").write_text(f"The libraries in lib/retake are Debian's, from these packages:\n\n{sources}")
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")


def bundle(build: Path, prefix: Path) -> None:
    subprocess.run(["cmake", "--install", build, "--strip", "--prefix", prefix], check=True, stdout=subprocess.DEVNULL)
    program, folder = prefix / "bin/retake", prefix / "lib/retake"
    libraries = libraries_of(program)
    folder.mkdir(parents=True)
    for name, path in libraries.items():
        if name.startswith("libexpat."):
            relink_expat(folder / name)
        else:
            shutil.copyfile(path, folder / name)
    # An RPATH holds for the libraries' own needs too, and unlike LD_LIBRARY_PATH it does not reach the browser.
    subprocess.run(["patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib/retake", program], check=True)
    if strays := [name for name, path in libraries_of(program).items() if path.resolve().parent != folder.resolve()]:
        raise SystemExit(f"the packaged program would load {', '.join(strays)} from the system")
    copy_licences(list(libraries.values()), prefix / "share/doc/retake/libraries")


def oldest_glibc(prefix: Path) -> int:
    """The minor version of the oldest glibc on which the folder's program runs."""
    needs = output_of("readelf", "--version-info", "--wide", prefix / "bin/retake", *(prefix / "lib/retake").iterdir())
    return max(int(minor) for minor in re.findall(r"Name: GLIBC_2\.(\d+)", needs))
