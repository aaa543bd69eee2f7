"""Choosing flows, variables, outlines as goldens, and what a check makes of expectations and mocks."""

import re


def ran(output):
    return sorted(re.findall(r"^\[.*?\] \w+ +(\S+)", output, re.MULTILINE))


def test_tags_grep_skip_and_failed(project):
    one = "compare: false\nsteps: [launch: /, include: parts/wait.yaml]\n"
    project.write("parts/wait.yaml", "steps: [wait: 1ms]\n")
    project.write("cart.yaml", "tags: [smoke]\n" + one)
    project.write("slow.yaml", "tags: '@Smoke, slow'\n" + one.replace("]", ", expect: {title: Shop, limit: 1ms}]"))
    project.write("map.yaml", "skip: the tiles are <down>\n" + one)
    assert "run `retake check` first" in project.retake("check", ".", "--failed", status=2).stderr
    assert ran(project.check("--tag", "smoke", "--exclude-tag", "@slow")) == ["cart.yaml"]
    assert project.check("--failed") == "Nothing failed in the last check\n"
    assert "they have slow, smoke" in project.retake("check", ".", "--tag", "smok", status=2).stderr
    assert 'has "basket" in its name' in project.retake("check", ".", "--grep", "basket", status=2).stderr

    output = project.check("--grep", "MAP", "--grep", "@slow", status=1)
    assert ran(output) == ["map.yaml", "slow.yaml"] and "  the tiles are <down>\n" in output
    assert "1 skipped, 1 different" in output and 'the title is ""' in output and "approve:" not in output
    assert '<skipped message="the tiles are &lt;down>"' in (project.folder / "retake-results/junit.xml").read_text()
    assert "the title is" in project.retake("approve", status=2).stderr
    project.append("site/index.html", "<title>Shop</title>")
    assert ran(project.check("--failed")) == ["slow.yaml"]


def test_an_outline_is_a_golden_beside_a_picture_or_alone(project):
    project.write("cart.yaml", """steps:
  - launch: /
    name: home
    compare: outline
  - click: {role: button, name: Buy}
    name: bought
    compare: [picture, outline]
  - expect: {selector: "#out", has_text: Bought}
""")
    project.append("site/index.html", "<h1>Order 17 *</h1><input type=password aria-label=PIN value=hunter22>")
    project.accept()
    assert sorted(project.files()) == [
        "bought.elements", "bought.outline", "bought.png", "goldens.json", "home.outline"]
    assert project.files()["home.outline"].decode().splitlines()[:3] == [
        '- button "Buy"', "- paragraph: Empty", '- heading "Order 17 *" [level=1]']
    assert b"hunter22" not in project.files()["home.outline"]

    for name in ("home", "bought"):
        project.edit(f"cart/{name}.outline", "17", "{{*}}")
    project.write("cart/home.outline", "\ufeff" + project.files()["home.outline"].decode().replace("\n", "\r\n"))
    project.edit("site/index.html", "Empty", "None")
    output = project.check(status=1)
    assert "step 1 (home)" in output and "step 2" not in output
    assert "    gone: - paragraph: Empty\n    new: - paragraph: None\n" in output
    assert "Approved 0 pictures and 1 outline" in project.retake("approve").stdout
    assert b"Order {{*}} *" in project.files()["home.outline"]
    project.edit("site/index.html", "17 *", "18 x")
    assert 'new: - heading "Order 18 x" [level=1]' in project.check(status=1)
    project.edit("cart.yaml", "compare: outline", "compare: false")
    assert project.retake("prune", ".").stdout == "removed cart/home.outline\n"


def test_a_variable_from_the_command_line_is_not_kept(project):
    project.write("site/index.html", "<input type=password autofocus>")
    project.write("cart.yaml", "vars: {word: ''}\nsteps: [launch: /, type: 'x${{ word }}']\n")
    assert "--var wrod: no flow has this" in project.retake("check", ".", "--var", "wrod=a", status=2).stderr
    project.accept("--var", "word=open=sesame")
    assert not any(b"sesame" in file.read_bytes() for file in project.folder.rglob("*") if file.is_file())
    project.check("--var", "word=open=sesame")
    project.check("--var", "word=short", status=1)


def test_a_mock_is_reported_if_no_run_used_it(project):
    project.append("retake.yaml", "compare: false\nmocks:\n"
                   "- {request: /used, text: a}\n- {request: /shared, text: a}\n")
    project.write("cart.yaml", "steps:\n- launch: /\n- mocks: {request: POST /own, fail: true}\n")
    project.write("other.yaml", "steps:\n- launch: /used\n- launch: /\n")
    assert project.retake("check", ".").stderr.splitlines() == [
        "retake: warning: cart.yaml:3: no request of this check used the mock of POST /own",
        "retake: warning: retake.yaml:6: no request of this check used the mock of /shared"]


def test_a_fallback_page_answers_navigations_alone_on_each_device(project):
    project.write("site/orders/logo.svg", "")
    project.write("site/index.html", "<script src=/absent.js></script><script>document.title = innerWidth</script>")
    project.write("cart.yaml", """serve: {folder: site, fallback: index.html}
devices: [iPhone SE, laptop]
compare: false
ignore_logs: absent.js
steps:
  - launch: /orders/7.1
  - navigate: /orders
  - expect: {url: /orders}
""")
    assert ran(project.check()) == ["cart.yaml@iphone-se", "cart.yaml@laptop"]
    steps = [run["steps"][1]["step"] for run in project.results()["runs"]]
    assert [step["title"] for step in steps] == ["375", "1280"]
    assert [request["status"] for request in steps[0]["requests"]] == [200, 404]
