"""`retake init`, and the JSON Schema that it leaves for editors."""

import json
import re

import jsonschema
import pytest
import yaml

PROJECTS = {
    "Next.js": ({"dependencies": {"next": "1"}, "scripts": {"start": "next start"}}, [], "run: npx next dev"),
    "Vite": ({"devDependencies": {"vite": "1"}, "scripts": {"dev": "vite"}}, ["index.html", "pnpm-lock.yaml"],
             "run: pnpm run dev"),
    "a dev server": ({"scripts": {"start": "ng serve"}}, ["src/index.html"], "run: npm run start"),
    "a folder of pages": ({}, ["public/index.html"], "serve: public"),
    "Storybook": ({"devDependencies": {"vite": "1"}}, [".storybook/main.js"], "stories: /"),
}


@pytest.mark.parametrize("kind", PROJECTS)
def test_it_knows_a_project(retake, tmp_path, kind):
    package, files, line = PROJECTS[kind]
    (tmp_path / "package.json").write_text("\ufeff" + json.dumps(package))
    for name in files:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert retake("init").stdout.startswith(f"Found {kind}\n")
    written = [tmp_path / "retake.yaml", *(tmp_path / "flows").iterdir()]
    assert len(written) == 2 and any(line in file.read_text().splitlines() for file in written)


def test_the_first_flow_runs_and_nothing_is_overwritten(retake, tmp_path):
    assert "has no index.html" in retake("init", status=2).stderr
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "index.html").write_text("<h1>Hello</h1>")
    retake("init")
    assert "1 new" in retake("check", "flows", status=1).stdout
    retake("approve")
    for name in ("retake.yaml", "flows/home.yaml"):
        (tmp_path / name).write_text("mine")
    assert "wrote" not in retake("init").stdout
    assert (tmp_path / "retake.yaml").read_text() == (tmp_path / "flows/home.yaml").read_text() == "mine"


def test_the_schema_takes_the_manuals_flows_and_refuses_slips(retake, root):
    schema = json.loads(retake("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    pages = ("flows", "checks", "expectations", "mocks", "stories", "playwright")
    texts = [text for page in pages
             for text in re.findall(r"```yaml\n(.*?)```", (root / f"docs/{page}.md").read_text(), re.DOTALL)]
    for text in [*texts, *(file.read_text() for file in (root / "golden").glob("*.yaml"))]:
        assert validator.is_valid(yaml.safe_load(text)), text
    for slip in ("viewprt: 1x1", "steps: [clik: '#a']", "steps: [expect: {selector: a, hastext: b}]",
                 "steps: [wait: 2]", "device: nokia", "mocks: [{request: /a, stauts: 500}]",
                 "steps: [click: {text: a, within: {rol: row}}]"):
        assert not validator.is_valid(yaml.safe_load(slip)), slip
