"""Both ways of installing run the main job outside the checkout, as a user who is not root."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import pytest

NOBODY = 65534


def into_a_prefix(build, folder):
    subprocess.run(["cmake", "--install", build, "--prefix", folder / "usr"], check=True)


def from_the_package(build, folder):
    subprocess.run(["cpack", "--config", build / "CPackConfig.cmake", "-B", folder], check=True, cwd=folder)
    [package] = folder.glob("retake_*.deb")
    assert "libgrpc++" in subprocess.check_output(["dpkg-deb", "--field", package, "Depends"], text=True)
    subprocess.run(["dpkg-deb", "--extract", package, folder], check=True)


@pytest.mark.parametrize("install", [into_a_prefix, from_the_package])
def test_the_installed_program_runs_the_example(program, install):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        install(program.parent, folder)
        home = folder / "home"
        home.mkdir()
        folder.chmod(0o755)
        home.chmod(0o777)
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}

        def retake(*arguments):
            # A container may forbid the namespaces that the sandbox needs.
            done = subprocess.run([folder / "usr/bin/retake", *arguments, "--no-sandbox", "--json"], cwd=home,
                                  env={"PATH": "/usr/bin:/bin", "HOME": str(home)}, capture_output=True, **user)
            assert done.returncode == 0, done.stderr
            return json.loads(done.stdout)

        example = folder / "usr/share/retake/example"
        assert len(retake("record", example / "cart.yaml", "-o", "cart.retake")["steps"]) == 4
        assert retake("replay", "cart.retake", "--fonts", example / "site/fonts")["runs"]
        assert retake("check", example / "cart.yaml")["runs"]
        assert (folder / "usr/include/retake/v1/browser_service.proto").exists()
        assert "Apache License" in (folder / "usr/share/doc/retake/copyright").read_text()


def test_each_command_has_help_with_an_example(retake):
    assert retake("--version").stdout.startswith("retake ")
    listing = retake("--help").stdout.split("Subcommands:\n")[1]
    commands = [line.split()[0] for line in listing.splitlines() if line[2:3].isalpha()]
    assert {"serve", "bench", "takeover"} < set(commands)
    for command in commands:
        assert f"retake {command}" in retake(command, "--help").stdout.split("Example:")[1]
