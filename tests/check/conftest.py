import json

import pytest

PAGE = """<!doctype html><style>#buy { background-color: #0d6efd; border: 0 }</style>
<button id=buy onclick="out.textContent = 'Bought'">Buy</button><p id=out>Empty</p>"""

CART = """steps:
  - launch: /index.html
    name: Home page
  - click: "#buy"
    name: bought
"""


class Project:
    """A folder with a site and a flow, cart.yaml, in which the program runs."""

    def __init__(self, folder, retake):
        self.folder = folder
        self.retake = retake
        self.write("retake.yaml", "serve: site\nviewport: 320x200\n")
        self.write("site/index.html", PAGE)
        self.write("cart.yaml", CART)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def append(self, name, text):
        self.write(name, (self.folder / name).read_text() + text)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        self.write(name, text.replace(old, new))

    def check(self, *arguments, **options):
        return self.retake("check", ".", *arguments, **options).stdout

    def accept(self, *arguments, **options):
        self.check(*arguments, status=1, **options)
        self.retake("approve", ".")

    def results(self, folder="retake-results"):
        return json.loads((self.folder / folder / "results.json").read_text())

    def files(self, folder="cart"):
        return {path.name: path.read_bytes() for path in (self.folder / folder).glob("*")
                if path.name != ".passes"}


@pytest.fixture
def project(tmp_path, retake):
    return Project(tmp_path, retake)


@pytest.fixture
def approved(project):
    project.accept()
    return project
