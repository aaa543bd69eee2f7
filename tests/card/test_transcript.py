"""The card for a transcript, as `retake show` writes it."""

import json
import shutil

import pytest
from web import box, click, has, lacks, measure, sees

MARKUP = "</script><img src=x onerror=\"console.error('ran')\"><!--<script>"


@pytest.fixture
def page(retake, fixtures):
    retake("show", fixtures / "shop.retake", "-o", "shop.html")
    return "/shop.html"


def test_buttons_keys_and_filmstrip_move_between_steps(browse, page):
    browse(page, sees("Step 1 of 9"),
           click("[aria-label='Next step']"), sees("Step 2 of 9"),
           {"press": "ArrowRight"}, sees("Step 3 of 9"),
           {"press": "End"}, sees("Browser closed"), {"press": "ArrowRight"}, sees("Step 9 of 9"),
           click("[aria-label='Previous step']"), sees("Step 8 of 9"),
           {"press": "Home"}, sees("Step 1 of 9"),
           {"drag": {"from": {"selector": ".thumbnail"}, "to": {"selector": ".thumbnail:nth-child(4)"}}},
           sees("Step 4 of 9"),
           click(".scrubber input"), sees("Step 5 of 9"), {"press": "ArrowLeft"}, sees("Step 4 of 9"))


def test_each_step_has_a_link(browse, page):
    steps = browse(page + "#step=3", sees("Step 3 of 9"), has("a[href='#step=3']"), {"press": "ArrowLeft"})
    assert steps[-1]["url"].endswith("#step=2")


def test_the_keyboard_alone_unfolds_the_console_on_a_narrow_screen(browse, page):
    steps = browse(page + "#step=7", sees("2 errors"), lacks(".log"), *[{"press": "Tab"}] * 6, {"press": "Enter"},
                   has(".log.bad"), {"screenshot": "full_page"}, viewport="360x740")
    assert steps[-1]["screenshot"]["width"] == 360


@pytest.mark.parametrize("viewport, scale", [("1280x860", 1), ("390x700", 2), ("1900x500", 1)])
def test_the_cursor_is_on_the_click_at_any_size(retake, record, browse, tmp_path, viewport, scale):
    (tmp_path / "index.html").write_text("<p>page")
    record("run", [{"launch": "/"}, {"click": "600,100"}], viewport="800x500", scale_factor=scale)
    retake("show", "run.retake", "-o", "run.html")
    *_, picture, cursor = map(box, browse("/run.html", {"press": "ArrowRight"}, measure(".screen img"),
                                          measure(".cursor"), viewport=viewport))
    assert picture["width"] / picture["height"] == pytest.approx(800 / 500, abs=0.02)
    assert cursor["x"] + cursor["width"] / 2 == pytest.approx(picture["x"] + picture["width"] * 600 / 800, abs=1.5)
    assert cursor["y"] + cursor["height"] / 2 == pytest.approx(picture["y"] + picture["height"] * 100 / 500, abs=1.5)


def test_what_a_page_controls_stays_text(retake, record, browse, tmp_path):
    text = json.dumps(MARKUP).replace("<", "\\u003c")
    (tmp_path / "index.html").write_text(f"""<button>go</button><script>
        const text = document.title = document.querySelector('button').id = {text};
        onclick = () => {{ console.warn(text); alert(text); fetch('/' + text); location.hash = text;
                           throw Error(text) }}
        </script>""")
    record("run", [{"launch": "/"}, {"click": {"text": "go"}}, {"type": MARKUP}])
    retake("show", "run.retake", "-o", "run.html")
    steps = browse("/run.html#step=2", {"hover": {"selector": ".title"}}, {"hover": {"selector": ".log.warn .wrap"}},
                   lacks("img[src=x]"), {"press": "ArrowRight"}, {"hover": {"selector": "header code"}})
    assert steps[1]["element"]["text"] == steps[2]["element"]["text"] == MARKUP
    assert MARKUP in steps[-1]["element"]["text"]


def test_the_file_needs_nothing_else_and_holds_no_cookie(retake, record, browse, tmp_path):
    (tmp_path / "index.html").write_text("<p>page")
    cookie = {"name": "session", "value": "c00kie-value", "url": "http://retake.localhost"}
    record("run", [{"launch": "/"}], storage_state={"cookies": [cookie]})
    retake("show", "run.retake", "-o", "run.html")
    assert "c00kie-value" not in (tmp_path / "run.html").read_text()
    steps = browse("/run.html", has(".screen img"))
    urls = [request["url"] for step in steps for request in step.get("requests", [])]
    assert urls == ["http://retake.localhost/run.html"]


def test_a_thousand_steps_make_only_the_thumbnails_in_view(retake, record, browse, tmp_path):
    (tmp_path / "index.html").write_text("<body onkeydown='this.document.body.textContent = ++window.n'>"
                                         "<script>n = 1</script>")
    record("run", [{"launch": "/"}] + [{"press": "a"}] * 998, viewport="120x80", settling={"disabled": True})
    retake("show", "run.retake", "-o", "run.html")
    browse("/run.html", sees("Step 1 of 1000"), click(".scrubber input"), {"press": "End"}, sees("1000 Close"),
           {"press": "PageDown"}, sees("900 Press"), has(".thumbnail:nth-child(10)"), lacks(".thumbnail:nth-child(20)"))


def test_what_an_agent_saw_stands_beside_the_step(retake, browse, fixtures, tmp_path):
    shutil.copy(fixtures / "shop.retake", tmp_path)
    retake("export", "shop.retake", "-o", "pictures")
    (tmp_path / "shop.seen").mkdir()
    shutil.copy(tmp_path / "pictures/005.png", tmp_path / "shop.seen/002.png")
    retake("show", "shop.retake", "-o", "shop.html")
    browse("/shop.html", lacks(".comparison"), {"press": "ArrowRight"}, has("img[alt='The agent saw']"),
           has("img[alt=Now]"))
    assert "absent" in retake("show", "shop.retake", "--seen", "absent", "-o", "other.html", status=2).stderr


def test_a_torn_transcript_is_shown_as_far_as_it_goes(retake, browse, fixtures, tmp_path):
    whole = (fixtures / "shop.retake").read_bytes()
    (tmp_path / "torn.retake").write_bytes(whole[:len(whole) * 3 // 4])
    assert "warning" in retake("show", "torn.retake", "-o", "torn.html").stderr
    browse("/torn.html", has(".notice.warn"), has(".screen img"))


def test_bad_input_is_named_and_nothing_is_lost(retake, fixtures, tmp_path):
    assert "absent.retake" in retake("show", "absent.retake", status=2).stderr
    assert "results.json" in retake("show", ".", status=2).stderr
    shutil.copy(fixtures / "shop.retake", tmp_path)
    retake("show", "shop.retake", "-o", "./shop.retake", status=2)
    assert (tmp_path / "shop.retake").read_bytes() == (fixtures / "shop.retake").read_bytes()


def test_a_host_page_can_drive_and_restyle_the_card(browse, root, tmp_path):
    shutil.copytree(root / "card", tmp_path / "card")
    (tmp_path / "index.html").write_text("""<retake-card style="--retake-stage-height: 200px"></retake-card>
        <script type=module>
        import './card/card.js';
        const card = document.querySelector('retake-card');
        const step = { index: 1, action: { press: { key: 'Enter' } } };
        card.startStep(step);
        onclick = () => card.addStep(step);
        </script>""")
    steps = browse("/", has("header .spinner"), {"click": "5,5"}, lacks("header .spinner"), sees("Step 1 of 1"),
                   measure(".stage"))
    assert box(steps[-1])["height"] == 200


def test_a_step_opens_to_its_requests_and_its_outline(retake, record, browse, tmp_path):
    (tmp_path / "stock.json").write_text(json.dumps({"left": MARKUP}))
    (tmp_path / "index.html").write_text("<button onclick=\"fetch('/stock.json')\">Stock</button>")
    record("run", [{"launch": "/"}, {"click": {"role": "button"}}, {"click": {"text": "Absent"}},
                   {"resize": "300x900"}], outlines=True, status=2)
    retake("show", "run.retake", "-o", "run.html")
    controls = measure("nav.row")
    steps = browse("/run.html#step=2", has(".cursor"), sees('- button "Stock" [ref=e1]'), click(".opens summary"),
                   sees("application/json"), {"evaluate": {"script": "body => body.innerText", "selector": ".body"}},
                   controls, {"press": "ArrowRight"}, has(".notice.bad"), lacks(".cursor"),
                   controls, {"press": "ArrowRight"}, controls)
    assert json.loads(json.loads(steps[5]["result"])) == {"left": MARKUP}
    assert box(steps[6]) == box(steps[10]) == box(steps[12])


def test_an_expect_step_says_what_it_expects(retake, record, browse, tmp_path):
    (tmp_path / "index.html").write_text("<title>Shop</title><h1>Jam</h1>")
    record("run", [{"launch": "/"}, {"expect": {"selector": "h1", "has_text": "J*", "enabled": True}},
                   {"expect": {"title": "Shop"}}, {"expect": {"request": "POST /orders", "count": 0}}])
    retake("show", "run.retake", "-o", "run.html")
    browse("/run.html#step=2", sees("h1 to have the text “J*” and be enabled"), {"press": "ArrowRight"},
           sees("the title “Shop”"), {"press": "ArrowRight"}, sees("0 × POST /orders"))
