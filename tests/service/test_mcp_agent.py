"""What a model can do over MCP, from reading a page to leaving a test behind."""

import base64
import re

from agent import recording_in, ref
from leaks import files_with
from website import Website

DESK = """<h1>Desk</h1>
<input type=file aria-label=Attach onchange="files[0].text().then(text => say(files[0].name, text))">
<button onclick="say('delete', confirm('Delete all?'))">Delete</button>
<button onclick="say('named', prompt('Your name?'))">Name</button><a href=/api/attachment>Export</a>
<a href=data:application/octet-stream;base64,AAEC download=raw.bin>Raw</a>"""
SHOP = """<button id=_r_1_ onclick="cart.push('tea')">Add tea</button><button onclick="say('help')">Help</button>
<button onclick="fetch('/order', {method: 'POST', body: cart}).then(() => say(TOTAL))">Order</button>
<script>cart = []</script>"""
LOGIN = """<input type=password id=word aria-label=Password><p id=echo></p>
<button onclick="echo.textContent = word.value;
fetch('/api/echo', {method: 'POST', body: JSON.stringify({password: word.value})}); fetch('/token');
Object.assign(document.createElement('a'),
{href: window.URL.createObjectURL(new Blob([word.value])), download: 'w.txt'}).click()
">Log in</button>"""


def test_dialogs_uploads_downloads_and_arguments(start_agent, retake, tmp_path):
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared/a.txt").write_text("shared")
    (tmp_path / "private.txt").write_text("private")
    (tmp_path / "shared/link.txt").symlink_to(tmp_path / "private.txt")
    agent = start_agent("--no-screenshots", "--upload-dir", "shared")
    with Website({"/": DESK}) as site:
        page = agent.act("launch", url=site.url)
        assert len(agent.content) == 1

        unseen = agent.act("click", ref=ref(page, 'button "Delete"'), dialog="accept")
        assert 'confirm "Delete all?": dismissed' in unseen and "delete false" in unseen and "repeat" in unseen
        assert "delete true" in agent.act("click", role="button", name="Delete", dialog="accept", screenshot=True)
        assert agent.content[1]["type"] == "image"
        assert "named null" in agent.act("click", text="Name")
        assert "named Ada" in agent.act("click", name="Name", dialog="accept", prompt_text="Ada")

        attach = ref(page, 'button "Attach"')
        assert "b.txt given" in agent.act("upload", ref=attach, files=[{"name": "b.txt", "content": "given"}])
        assert "a.txt shared" in agent.act("upload", ref=attach, files=[{"path": "a.txt"}])
        for path in ("../private.txt", "link.txt", str(tmp_path / "private.txt"), "absent.txt"):
            assert "is not a file in" in agent.act("upload", ref=attach, files=[{"path": path}], fails=True)

        assert 'Downloaded: "orders.csv", 4 bytes' in agent.act("click", role="link", name="Export")
        agent.act("click", role="link", name="Raw")
        assert agent.ask("download", text="orders.csv").endswith(":\na,b\n")
        agent.ask("download")
        assert base64.b64decode(agent.content[1]["resource"]["blob"]) == bytes([0, 1, 2])

        for arguments, words in [({"element": "Delete"}, 'unknown argument "element"'),
                                 ({"ref": attach}, "no use for the argument ref; to enter a text into an element")]:
            assert words in agent.act("type", text="a", fails=True, **arguments)
        assert "is not an ARIA role" in agent.act("click", role="buton", fails=True)
        assert '"colour"' in agent.act("click", role="link", within={"ref": "e1", "colour": "red"}, fails=True)
        assert "[Note] this scroll_down has no use" in agent.act("scroll_down", coordinate="5,5", url="", force=False)
        assert "evaluate needs text" in agent.ask("evaluate", fails=True)
        assert "no use for the argument step" in agent.ask("list", step=1, fails=True)
        agent.act("close")

        [run] = tmp_path.glob("runs/*.retake")
        retake("replay", run, "--exact")
        retake("export", run, "-o", "out")
        assert [file.read_text() for file in tmp_path.glob("out/downloads/*-orders.csv")] == ["a,b\n"]
        retake("export", run, "--flow", "-o", "desk.yaml")
        assert (tmp_path / "desk.yaml").read_text().split("steps:\n")[1].splitlines()[1:4] == [
            "  - click: {role: button, name: Delete}", "    dialogs: {dismiss: true}",
            "  - click: {role: button, name: Delete}"]


def test_a_dialog_whose_message_changes(start_agent, retake, tmp_path):
    agent = start_agent("--no-screenshots")
    page = """<script>tries = 0</script><button onclick="say('pay', confirm('Order ' + ++tries))">Pay</button>"""
    with Website({"/": page}) as site:
        agent.act("launch", url=site.url)
        assert "accept_any" not in agent.act("click", text="Pay")
        assert "accept first" in agent.act("click", text="Pay", dialog="accept_any", fails=True)
        again = agent.act("click", text="Pay", dialog="accept")
        assert "pay false" in again and "accept_any" in again
        assert "pay true" in agent.act("click", text="Pay", dialog="accept_any")
        assert "accept first" in agent.act("click", text="Pay", dialog="accept_any", fails=True)
        agent.act("close")
    retake("replay", *tmp_path.glob("runs/*.retake"), "--exact")


def test_a_saved_flow_accepts_what_the_model_accepted(start_agent):
    agent = start_agent("--no-screenshots")
    with Website({"/": DESK}) as site:
        agent.act("launch", url=site.url, dialog="dismiss")
        agent.act("click", text="Delete")
        assert "delete true" in agent.act("click", text="Delete", dialog="accept")
    assert "only_listed" not in agent.ask("save_flow", flow="desk")


def test_a_model_finds_its_bug_and_leaves_a_test(start_agent, tmp_path):
    agent = start_agent("--no-screenshots", "--flow-dir", "flows")
    files = {"/": SHOP.replace("TOTAL", "cart.length ? cart[1].length : 0"),
             "/order": lambda to: to.reply("stock is low", 200, {"X-Shelf": "7"})}
    with Website(files) as site:
        page = agent.act("launch", url=site.url)
        agent.act("click", ref=ref(page, "Help"))
        agent.act("click", selector="#_r_1_")
        agent.act("click", text="Nowhere", fails=True)
        assert "[Page Error]" in agent.act("click", ref=ref(page, "Order"))
        agent.act("close")
        [run] = tmp_path.glob("runs/*.retake")
        recorded, visits = run.read_bytes(), len(site.visits)

        assert agent.ask("list") == f"{recording_in(page)}: 6 steps on {site.url}\n"
        assert "step 5: first page error: TypeError" in agent.ask("inspect")
        number = int(re.search(r"(\d+)\. POST \S+/order → 200", agent.ask("inspect", step=5))[1])
        assert re.search(r"\n\ntea\n\nResponse:\n200.*x-shelf: 7\n.*\nstock is low\n$",
                         agent.ask("request", number=number), re.S | re.I)
        assert agent.ask("request", text="/order").startswith(f"{number}. POST")
        assert [agent.ask("evaluate", text="cart", step=step) for step in (2, 3)] == ["[]\n", '["tea"]\n']
        assert agent.ask("outline", step=1, text="help") == '- button "Help" [ref=e2]\n'
        assert list(tmp_path.glob("runs/*.retake")) == [run] and run.read_bytes() == recorded

        short = agent.ask("minimize")
        assert re.findall(r"(?m)^ +(\d)  ", short) == ["1", "3", "5"]
        assert len(site.visits) == visits
        saved = agent.ask("save_flow", recording=recording_in(short), flow="order")
        assert saved.endswith("  - click: {role: button, name: Add tea}\n  - click: {role: button, name: Order}\n")
        assert "only letters" in agent.ask("save_flow", flow="../order", fails=True)

        taken = agent.ask("take_over", recording=recording_in(page), step=3)
        agent.act("click", ref=ref(taken, "Add tea"))
        assert 'Result: ["tea","tea"]' in agent.act("evaluate", text="cart")

        broken, files["/"] = files["/"], SHOP.replace("TOTAL", "cart.length")
        assert "Approved" in agent.ask("check", flow="order", approve=True)
        assert "1 passed" in agent.ask("check", flow="order")
        files["/"] = broken
        assert "TypeError" in agent.ask("check", flow="order", fails=True)


def test_no_reading_gives_a_secret_away(start_agent, retake, monkeypatch, tmp_path):
    secret, token = 'Tr0ub"4dor3', "9f8e7d6c5b4a39281706f5e4d3c2b1a0"
    monkeypatch.setenv("WORD", secret)
    agent = start_agent("--no-screenshots", "--secret", "WORD")
    with Website({"/": LOGIN, "/token": lambda to: to.reply(f'{{"access_token": "{token}"}}')}) as site:
        page = agent.act("launch", url=site.url)
        replies = [agent.act("fill", ref=ref(page, "Password"), secret_name="WORD"), agent.act("click", text="Log in"),
                   agent.act("evaluate", text="({[word.value]: word.value})"), agent.act("outline"),
                   agent.act("evaluate", text="throw Error(word.value)", fails=True), agent.ask("download")]
        for number in re.findall(r"(?m)^\d+", agent.ask("request")):
            replies.append(agent.ask("request", number=int(number)))
        replies.append(agent.ask("evaluate", text=f"'{token[:8]}' + '{token[8:]}'"))
        assert "paragraph: Secret1" in replies[1] and 'Result: {"Secret1' in replies[2] and "Secret1" in replies[5]
        assert any('"password":"Secret1' in reply for reply in replies) and "access_token" in "".join(replies)
        assert "env: WORD" in agent.ask("save_flow", flow="login", secret_names=["WORD"])
        agent.act("close")
    retake("show", *tmp_path.glob("runs/*.retake"), "-o", "card.html")
    assert "4dor3" not in "".join(replies) and token not in "".join(replies)
    assert files_with("4dor3", tmp_path) == files_with(token, tmp_path / "card.html") == []


def test_an_agent_shakes_its_run(start_agent):
    agent = start_agent("--no-screenshots")
    with Website({"/": "<script>fetch('/api/echo?text=1').then(reply => reply.json())</script>"}) as site:
        agent.act("launch", url=site.url)
    assert "0 findings" in agent.ask("shake")
    assert "was answered with a 500: the page throws SyntaxError" in agent.ask("shake", faults=True)
