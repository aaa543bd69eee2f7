"""Each way of installing runs the main job outside the checkout, as a user who is not root."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from website import Website

HERE = Path(__file__).parent
SHOP = """<button onclick="say('bought')">Buy</button> <input aria-label=Note> <input type=file>
<p style="color: COLOR">Tea</p><script>say(new Date().toISOString(), Math.random())</script>"""
# A container may forbid the namespaces that the sandbox needs.
NO_SANDBOX = "--no-sandbox"


def checks_the_example(stranger, command, example):
    [run] = json.loads(stranger.run(command, "check", example / "cart.yaml", NO_SANDBOX, "--json"))["runs"]
    assert run["outcome"] == "OUTCOME_PASSED" and "receipt.png" in [step.get("golden") for step in run["steps"]]


@pytest.fixture
def shop():
    with Website({"/": SHOP.replace("COLOR", "black"), "/red": SHOP.replace("COLOR", "red")}) as site:
        yield site.url


def test_the_debian_package(packages, stranger):
    package = packages("retake_*.deb")
    assert "libgrpc++" in subprocess.check_output(["dpkg-deb", "--field", package, "Depends"], text=True)
    stranger.run("dpkg-deb", "--extract", stranger.receive(package), "root")
    prefix = stranger.home / "root/usr"
    checks_the_example(stranger, prefix / "bin/retake", prefix / "share/retake/example")
    assert (prefix / "include/retake/v1/browser_service.proto").exists()
    assert "Apache License" in (prefix / "share/doc/retake/copyright").read_text()


def test_the_tarball_needs_only_the_runtimes_and_says_how_to_get_a_browser(packages, stranger):
    stranger.run("tar", "-xf", stranger.receive(packages("retake-*-linux-*.tar.gz")), "--strip-components=1")
    retake, example = stranger.home / "bin/retake", stranger.home / "share/retake/example"
    outside = re.findall(rf"(\S+)\.so\S* => (?!{stranger.home})", stranger.run("ldd", retake))
    assert {"libc", "libstdc++"} <= set(outside) <= {"libc", "libm", "libresolv", "libstdc++", "libgcc_s"}
    assert "OpenSSL" in (stranger.home / "share/doc/retake/libraries/libssl3.txt").read_text()

    stranger.run(retake, "record", example / "cart.yaml", "-o", "cart.retake", NO_SANDBOX)
    replayed = stranger.run(retake, "replay", "cart.retake", "--fonts", example / "site/fonts", NO_SANDBOX)
    assert "byte-identical" in replayed

    for command in [["doctor"], ["serve"], ["check", example], ["record", example / "cart.yaml", "-o", "new.retake"],
                    ["bench", example / "cart.yaml"], ["replay", "cart.retake"],
                    ["takeover", "cart.retake", "-o", "new.retake"]]:
        said = stranger.run(retake, *command, status=2, PATH="/nowhere")
        assert "`npx playwright install --with-deps chromium-headless-shell`" in said, command


def test_the_npm_package_and_its_client(packages, stranger, shop, root):
    path = {"PATH": f"{Path(shutil.which('npm')).parent}:/usr/bin:/bin"}
    (stranger.home / "package.json").write_text("{}")
    (stranger.home / "package.json").chmod(0o666)
    stranger.run("npm", "install", "--offline", "--no-audit", stranger.receive(packages("*.tgz")), **path)
    package = stranger.home / "node_modules/retake"
    assert not {"scripts", "dependencies"} & json.loads((package / "package.json").read_text()).keys()
    checks_the_example(stranger, stranger.home / "node_modules/.bin/retake", package / "example")

    script = stranger.receive(HERE / "node_user.mjs")
    stranger.run("node", "--test", script, SHOP=shop, **path)
    assert not list(stranger.home.glob("goldens/*.*.png")), "a pass removes what a failure left"
    subprocess.run([root / "node_modules/.bin/tsc", "--noEmit", "--allowJs", "--checkJs", "--strict", "--module",
                    "nodenext", "--typeRoots", root / "node_modules/@types", "--types", "node", script],
                   cwd=stranger.home, check=True)


def test_the_wheel_and_its_fixture(packages, stranger, shop):
    # The wheel is built from the source archive, and its dependencies are Debian's.
    wheel = packages("*.whl")
    assert int(re.search(r"manylinux_2_(\d+)_", wheel.name)[1]) <= 35, "Ubuntu 22.04 has glibc 2.35"
    stranger.run(sys.executable, "-m", "pip", "install", "--user", "--break-system-packages", "--no-index",
                 stranger.receive(wheel))
    [installed] = stranger.home.glob(".local/lib/*/site-packages")
    checks_the_example(stranger, stranger.home / ".local/bin/retake", installed / "retake_program/share/retake/example")
    assert "class Step(" in (installed / "retake/v1/step_pb2.pyi").read_text()

    (stranger.home / "pytest.ini").write_text(f"[pytest]\nretake_serve_arguments = {NO_SANDBOX}\n")
    (stranger.home / "test_shop.py").write_text((HERE / "python_user.py").read_text())

    def pytest_says(*arguments, url=shop, status=0):
        return stranger.run(sys.executable, "-m", "pytest", "-q", "test_shop.py", *arguments, SHOP=url, status=status)

    assert "There is no golden" in pytest_says("-k", "golden", status=1)
    pytest_says("--retake-approve")
    assert "The picture differs from" in pytest_says("-k", "golden", url=shop + "/red", status=1)
    goldens = stranger.home / "goldens/test_shop"
    assert {path.name for path in goldens.iterdir()} == {"bought.png", "bought.actual.png", "bought.difference.png"}
    pytest_says("-k", "golden")
    assert [path.name for path in goldens.iterdir()] == ["bought.png"]


def test_each_command_has_help_with_an_example(retake):
    assert retake("--version").stdout.startswith("retake ")
    listing = retake("--help").stdout.split("Subcommands:\n")[1]
    commands = [line.split()[0] for line in listing.splitlines() if line[2:3].isalpha()]
    assert {"serve", "bench", "takeover"} < set(commands)
    for command in commands:
        assert f"retake {command}" in retake(command, "--help").stdout.split("Example:")[1]
