"""Stories, from a small page that speaks as Storybook's preview does."""

import json

import pytest

from website import Website

PREVIEW = """<!doctype html><body style="margin: 0; padding: 16px"><div id=storybook-root></div><script type=module>
const events = {};
window.__STORYBOOK_ADDONS_CHANNEL__ = {last: name => events[name]};
const root = document.getElementById('storybook-root');
const box = (height, style = '') => `<div style="width: 100px; height: ${height}px; background: teal; ${style}"></div>`;
const stories = {
  'ui--plain': () => root.innerHTML = box(40),
  'ui--tall': () => root.innerHTML = box(500),
  'ui--dialog': () => document.body.insertAdjacentHTML('beforeend', box(20, 'position: fixed; left: 150px; top: 99px')),
  'ui--tooltip': () => { stories['ui--plain'](); stories['ui--dialog']() },
  'ui--slow': async () => { await new Promise(done => setTimeout(done, 7000)); root.innerHTML = box(60) },
  'bad--play': () => { throw new Error('Unable to find "Sent"\\n\\nIgnored nodes: comments\\n<div />') },
};
events.storyRenderPhaseChanged = [{newPhase: 'playing'}];
try {
  await stories[new URLSearchParams(location.search).get('id')]();
  events.storyRendered = [];
} catch ({message}) {
  events.playFunctionThrewException = [{message}];
}
</script>"""
SIZES = {"ui--plain": (132, 72), "ui--tall": (132, 532), "ui--dialog": (320, 200), "ui--tooltip": (260, 120),
         "ui--slow": (132, 92)}


def index(*ids):
    entries = {id: {"type": "story", "title": id.split("--")[0], "name": id} for id in ids}
    return json.dumps({"v": 5, "entries": entries})


@pytest.fixture
def storybook(project):
    (project.folder / "cart.yaml").unlink()
    project.write("built/iframe.html", PREVIEW)
    project.write("stories.yaml", "stories: built\n")
    return project


def size_of(png):
    return int.from_bytes(png[16:20], "big"), int.from_bytes(png[20:24], "big")


def test_each_story_is_played_cropped_approved_and_pruned(storybook):
    storybook.write("built/index.json", index(*SIZES, "bad--play"))
    assert '    the play function threw: Unable to find "Sent"\n' in storybook.check(status=1)
    assert "bad--play" in storybook.retake("approve", status=2).stderr
    storybook.append("stories.yaml", "overrides: {match: bad/*, skip: it is being mended}\n")
    for shard in "12":
        storybook.check("--shard", f"{shard}/2", status=1)
    storybook.retake("merge", "retake-results", status=1)
    storybook.retake("approve")
    pictures = {name: size_of(data) for name, data in storybook.files("stories").items() if name.endswith(".png")}
    assert pictures == {f"{id}.png": size for id, size in SIZES.items()}

    storybook.edit("built/iframe.html", "box(40)", "box(40, 'background: navy')")
    storybook.write("built/index.json", index("ui--plain", "ui--slow"))
    output = storybook.check(status=1)
    assert "1 passed, 1 different" in output and "background-color #008080 → #000080" in output
    assert "approve: retake approve stories.yaml --variant ui--plain\n" in output
    storybook.retake("prune", "stories.yaml")
    assert [name for name in sorted(storybook.files("stories")) if name.endswith(".png")] == [
        "ui--plain.png", "ui--slow.png"]


def test_a_running_storybook_is_not_needed_to_approve(storybook):
    with Website({"/sb/index.json": index("ui--plain", "ui--tall"), "/sb/iframe.html": PREVIEW}) as site:
        storybook.write("stories.yaml", f"stories: {site.url}/\n")
        assert "index.json has the status 404" in storybook.retake("check", ".", status=2).stderr
        storybook.write("stories.yaml", f"stories: {site.url}/sb/?path=/story/a\ncolor_schemes: [light, dark]\n")
        storybook.check("--grep", "plain", status=1)
    storybook.retake("approve", "--variant", "dark")
    assert sorted(storybook.files("stories")) == ["goldens.json", "ui--plain@dark.elements", "ui--plain@dark.png"]
    assert "did not load" in storybook.retake("prune", ".", status=2).stderr
    assert "only `retake check`" in storybook.retake("record", "stories.yaml", "-o", "a.retake", status=2).stderr
