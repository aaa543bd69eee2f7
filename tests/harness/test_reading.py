"""Outlines, scripts, tabs and downloads: what a step tells of the page besides its picture."""

import hashlib
import json
import re

from playing import CLICK, button, only_virtual, script

FORM = """<h1>Orders</h1><label>Customer <input value=Ada></label> <input type=password value=hunter22 aria-label=Pin>
<div role=switch aria-checked=true tabindex=0>Wifi</div><button disabled>Save</button>
<p>Due: <b>5</b> days <a href=/next>later</a></p><select aria-label=Size><option>S<option selected>M</select>
<ul><li><a href=#a>One</a><li>Two</ul><span style='cursor: pointer'>More</span>
<p hidden>a</p><p aria-hidden=true>b</p><p style='visibility: hidden'>c</p><details><summary>Notes</summary>d</details>
<div style='height: 0; overflow: hidden'><button>e</button></div>
<div id=host><i>slotted</i></div><iframe src=OTHER/frame height=60></iframe>
<div style='height: 2000px'></div><div><button style='position: fixed; top: 0; right: 0'>Chat</button></div>
<button style='content-visibility: auto'>Far</button>
<script>host.attachShadow({mode: 'open'}).innerHTML = '<button><slot></slot></button>'</script>"""
VIEW = """\
- heading "Orders" [level=1]
- textbox "Customer" [ref=e1]: Ada
- textbox "Pin" [ref=e2]: ••••••••
- switch "Wifi" [checked] [ref=e3]
- button "Save" [disabled] [ref=e4]
- paragraph:
  - text: "Due: 5 days"
  - link "later" [ref=e5]
- combobox "Size" [ref=e6]:
  - option "S"
  - option "M" [selected]
- list:
  - link "One" [ref=e7]
  - listitem: Two
- generic [ref=e8]: More
- button "Notes" [ref=e9]
- button "slotted" [ref=e10]
- iframe [ref=e11]:
  - button "Inner" [ref=e13]
- button "Chat" [ref=e12]
"""
TABLE = "<table><tr><th>Name<th>Due<th>" + "".join(
    f"<tr><td>{name}<td>0<td><button onclick=\"say('{name}'); parentNode.previousSibling.textContent++\">Edit</button>"
    for name in ["Ada", "Alan Kay", "Alan"]) + "</table>"
EDIT = {"role": "button", "name": "Edit"}


def error(step):
    return step.fields.get("error", {}).get("message")


def test_an_outline_tells_what_is_in_view(play):
    launch, inner, same, whole, found, one = play(
        FORM, {"click": {"ref": "e13"}}, {"hover": {"ref": "e1"}}, "outline", {"outline": {"search": "FAR"}},
        {"outline": {"role": "list"}}, files={"/frame": "<button onclick=say(1)>Inner</button>"}, outlines=True)
    assert re.fullmatch(re.escape(VIEW) + r"# \d+ px more below\n", launch.fields["outline"]), launch.text
    assert launch.text.endswith("Outline:\n" + launch.fields["outline"]) and "hunter22" not in launch.text
    assert inner.logs == ["1"] and 'Done: click button "Inner" [ref=e13]' in inner.text
    assert same.text.endswith("Outline: no change\n")
    assert whole.fields["outline"] == VIEW + '- button "Far" [ref=e14]\n'
    assert found.fields["outline"] == '- button "Far" [ref=e14]\n'
    assert one.fields["outline"] == '- list:\n  - link "One" [ref=e7]\n  - listitem: Two\n'


@only_virtual
def test_a_later_step_tells_what_changed(play):
    page = TABLE + """<button onclick='ask.showModal()'>Ask</button><button onclick='this.remove()'>Drop</button>
        <div style='height: 40px; overflow: auto'><p style='height: 90px; margin: 0'>top<p>end</div>
        <dialog id=ask aria-label='Really: yes'><button onclick='ask.close()'>OK</button></dialog>"""
    launch, edit, drop, stale, ask, again = play(
        page, {"click": {"ref": "e2"}}, {"click": {"ref": "e5"}}, {"click": {"ref": "e5"}}, {"click": {"ref": "e4"}},
        "reload", outlines=True, status=2)
    assert "- generic [ref=e6]:\n  - paragraph: top\n  # " in launch.text and "end" not in launch.fields["outline"]
    assert edit.fields["outline_changes"] == '- table:\n  - row "Alan Kay 1 Edit":\n    - <changed> cell "1"\n'
    target = edit.fields["action"]["click"]["target"]
    assert target["durable"] == {**EDIT, "within": {"role": "row", "name": "Alan Kay"}}
    assert drop.fields["outline_changes"] == '- <gone> button "Drop" [ref=e5]\n'
    assert "has the ref e5" in error(stale)
    assert ask.fields["outline"] == """- 'dialog "Really: yes" [ref=e7]':\n  - button "OK" [ref=e8]\n"""
    assert "outline_changes" not in again.fields and '- button "Edit" [ref=e9]' in again.text


@only_virtual
def test_targets_by_role_and_test_id(play):
    page = TABLE + """<button data-testid=save onclick="say('save')">Save</button>
        <button onclick="say('draft')">Save draft</button><iframe id=pay src=/frame></iframe>
        <div style='margin-top: 3000px; content-visibility: auto'><a href=# onclick="say('far')">Far</a></div>"""
    clicks = [{**EDIT, "within": {"role": "row", "name": "Alan"}}, {**EDIT, "within": {"role": "row", "name": "kay"}},
              {**EDIT, "nth": 1}, {**EDIT, "nth": 4}, {**EDIT, "within": "#pay"}, {"text": "Edit", "nth": 3},
              {"role": "button", "name": "save"}, {"role": "button", "name": "draft"}, {"test_id": "save"},
              {"role": "link", "name": "Far"},
              EDIT, {"role": "button", "name": "draft", "exact": True}, {"text": "save", "exact": True}]
    run = play(page, *({"click": target} for target in clicks), status=2,
               files={"/frame": "<button onclick=\"say('framed')\">Edit</button>"})
    assert run.logs == ["Alan", "Alan Kay", "Ada", "framed", "framed", "Alan", "save", "draft", "save", "far"]
    assert error(run[-3]).startswith('4 elements match button "Edit"; choose one with within or nth: 1. ')
    assert 'in "Alan Kay 1 Edit"' in error(run[-3])
    assert [error(step) for step in run[-2:]] == ['no visible element matches button "draft"',
                                                  'no visible element shows "save"']


def test_a_script_gives_json(play, clock):
    scripts = {
        "1 / 2": 0.5, "{a: [null, undefined], b: 2n}": {"a": [None, None], "b": "2"}, "let x = 2; x * cart[0]": 14,
        "const y = await Promise.resolve(3); return y": 3, "() => new Map([[1, new Set('a')]])": [[1, ["a"]]],
        "new Promise(done => setTimeout(done, 700, 'late'))": "late", "void 0": None, "NaN": "NaN",
        "(await fetch('/api/echo?text=hi')).text()": "hi", "(o => o.o = o)({})": {"o": "[Circular]"},
        "document.querySelector('b')": "<b>x</b>",
    }
    _, *steps, long, framed, threw, rejected, pending, left = play(
        "<b>x</b><iframe src=OTHER/frame></iframe><script>cart = [7]</script>", *({"evaluate": one} for one in scripts),
        {"evaluate": "'x'.repeat(1e6)"},
        {"evaluate": {"script": "i => [i.id, location.pathname]", "selector": "i"}}, {"evaluate": "nothing.here"},
        {"evaluate": "Promise.reject('no')"}, {"evaluate": {"script": "new Promise(r => keep = r)", "limit": "200ms"}},
        {"evaluate": "location.href = '/frame'"}, files={"/frame": "<i id=it>i</i>"}, status=2,
        settling={"quiet": "32ms"})
    assert [json.loads(step.fields["result"]) for step in steps] == list(scripts.values())
    assert re.fullmatch('"x{65000,65536}…', json.loads(long.fields["result"])) and len(long.text) < 17000
    assert 'Result: ["it","/frame"]\n' in framed.text
    assert [error(step) for step in (threw, rejected, pending, left)] == [
        "the script threw ReferenceError: nothing is not defined", 'the script threw "no"',
        "the script's promise is still pending after 200 ms", None]
    assert left.url.endswith("/frame")


def test_tabs_are_listed_switched_and_closed(play):
    page = "<title>First</title>" + button("open('/second')")
    _, opened, first, again, closed, other, last, absent = play(
        page, CLICK, {"tab": 1}, CLICK, {"tab": {"close": True}}, {"tab": {"number": 2, "close": True}},
        {"tab": {"close": True}}, {"tab": 2}, files={"/second": "<title>Second</title>two"}, status=2)
    assert re.search(r'Tabs:\n  1\. "First" \S+\n  2\. "Second" \S+/second \(current\)\n', opened.text)
    assert [step.fields["title"] for step in (first, again, closed, other)] == ["First", "Second", "First", "First"]
    assert [len(step.fields["tabs"]) for step in (first, again, closed, other)] == [2, 3, 2, 1]
    assert first.picture != opened.picture
    assert "the last tab cannot be closed" in error(last)
    assert error(absent) == "there is no tab 2: the browser has 1 tab"


def test_a_download_is_kept(play):
    page = script("""window.save = (name, data) => Object.assign(document.createElement('a'),
        {href: URL.createObjectURL(new Blob([data])), download: name}).click()""")
    _, small, large = play(page, {"evaluate": "save('a.csv', 'id,total')"},
                           {"evaluate": "save('b.bin', new Uint8Array(33 << 20))"})
    [kept] = small.fields["downloads"]
    assert (kept["name"], kept["blob_id"]) == ("a.csv", hashlib.sha256(b"id,total").hexdigest())
    assert 'Downloaded: "a.csv", 8 bytes' in small.text
    assert 'Downloaded: "b.bin", not kept: it passes the limit of 32 MiB' in large.text


@only_virtual
def test_a_logged_error_has_its_stack(play):
    [step] = play("<script>function save() { return Error('locked') }\nconsole.error('failed:', save())</script>")
    assert step.logs == ["failed: Error: locked"]
    assert re.search(r"\[error\] failed: Error: locked\n    at save \(http\S+\)\n    at http", step.text)


@only_virtual
def test_an_outline_of_awkward_pages(play):
    lines = "".join(f"line {number}\n" for number in range(500))
    files = {"/long": f"<pre>{lines}</pre>", "/frame": "<button>Boxed</button>",
             "/picture.svg": "<svg xmlns='http://www.w3.org/2000/svg'><text y='20'>Hi</text></svg>"}
    page = """<form><input name=id aria-label=Id><input name=children aria-label=Children></form>
        <select aria-label=Size><option>S<option>M</select><iframe sandbox src=/frame height=50></iframe>
        <div contenteditable aria-label=Note>draft</div>
        <div class=view-lines aria-hidden=true style='position: relative; height: 40px'>
        <div style='position: absolute; top: 20px'>second</div><div style='position: absolute'>first</div></div>"""
    launch, opened, chosen, stopped, long, scrolled, picture = play(
        page, {"click": {"role": "combobox"}}, {"click": {"role": "option", "name": "M"}}, {"evaluate": "for (;;);"},
        {"navigate": "/long"}, "scroll_down", {"navigate": "/picture.svg"}, files=files, outlines=True, status=2)
    assert launch.fields["outline"].endswith(
        '- iframe [ref=e4]:\n  - button "Boxed" [ref=e6]\n- textbox "Note" [ref=e5]: draft\n'
        '- text: first\n- text: second\n')
    assert re.search(r'option "M" \[ref=', opened.text) and '- option "M" [selected]\n' in chosen.fields["outline"]
    assert "the script was stopped" in error(stopped)
    assert "line 0 " in long.text and "line 99" not in long.text
    assert "line 0 " not in scrolled.fields["outline"] and "line 60 " in scrolled.fields["outline"]
    assert picture.fields["outline"] == "- text: Hi\n"


def test_a_fill_of_a_field_that_has_gone_keeps_only_a_secret_back(record):
    *_, plain, secret = record(
        "<input aria-label=City><input type=password aria-label=Pin>", {"evaluate": "document.body.innerHTML = ''"},
        {"fill": {"ref": "e1", "value": "Amsterdam"}}, {"fill": {"ref": "e2", "value": "Tr0ub4dor3"}},
        outlines=True, status=2)
    assert "Amsterdam" in plain.text and "Secret1" in secret.text and "Tr0ub4dor3" not in str(secret.fields)
