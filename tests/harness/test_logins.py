"""Headers, HTTP authentication, proxies and storage states, and what a transcript keeps of them."""

import base64
import json

import pytest

from leaks import files_with
from playing import script
from website import Website

PASSWORD = "Tr0ub4dor:3@x"
BASIC = "Basic " + base64.b64encode(f"ada:{PASSWORD}".encode()).decode()
IN_URL = "ada:Tr0ub4dor%3A3%40x@"


def guarded(page, status=401, asks="WWW-Authenticate", header="Authorization"):
    def answer(request):
        if request.headers.get(header) == BASIC:
            return request.reply(page, headers={"Content-Type": "text/html"})
        request.reply("who?", status, {asks: 'Basic realm="staging"'})

    return answer


def hosts_that_got(site, header):
    return {request.headers["Host"].split(":")[0] for request in site.heard if header in request.headers}


INSIDE = guarded("<script>console.log('inside')</script>")
THIRD_PARTIES = "<script src=OTHER/third.js></script><script src='/api/redirect?to=OTHER/third.js'></script>"


def test_headers_stay_with_their_site(play):
    site = play(THIRD_PARTIES, files={"/third.js": ""}, headers={"Authorization": BASIC}).site
    assert hosts_that_got(site, "Authorization") == {"127.0.0.1"} and site.visits.count("/third.js") == 2


def test_other_origins_can_be_named(record):
    site = record(THIRD_PARTIES, files={"/third.js": ""}, headers={"X-Team": "blue"},
                  trusted_origins=["http://localhost:*"]).site
    assert hosts_that_got(site, "X-Team") == {"127.0.0.1", "localhost"}


def test_credentials_answer_their_own_site_alone(play, tmp_path):
    run = play(INSIDE, {"navigate": "/frames"}, files={"/frames": "<iframe src=OTHER/></iframe>"},
               credentials={"user": "ada", "env": "WORD"}, env={"WORD": PASSWORD})
    assert run[0].logs == ["inside"] and "401" in run[1].text
    assert hosts_that_got(run.site, "Authorization") == {"127.0.0.1"}
    assert files_with(BASIC[6:], tmp_path) == files_with(PASSWORD, tmp_path) == []


def test_a_replay_takes_the_password_of_its_base_url(record, retake, tmp_path):
    record(lambda request: request.reply("<script>console.log('inside')</script>",
                                         headers={"Content-Type": "text/html"}))
    with Website({"/": INSIDE}) as staging:
        retake("replay", "run.retake", "--base-url", staging.url.replace("//", "//" + IN_URL), "--out", "report")
    assert files_with("Tr0ub", tmp_path) == []


def test_wrong_credentials_get_the_refusal(record):
    assert "401" in record(INSIDE, credentials={"user": "ada", "password": "wrong"})[0].text


def test_credentials_are_given_again_and_exported_by_name(record, retake, tmp_path):
    record(INSIDE, credentials={"user": "ada", "env": "WORD"}, env={"WORD": PASSWORD})
    retake("replay", "run.retake", "--live", status=2)
    retake("replay", "run.retake", "--live", "--secret", "WORD", env={"WORD": PASSWORD})
    retake("export", "run.retake", "--flow", "-o", "again.yaml")
    assert "credentials: {user: ada, env: SECRET_1}" in (tmp_path / "again.yaml").read_text()
    assert "401" not in retake("record", "again.yaml", "-o", "again.retake", env={"SECRET_1": PASSWORD}).stdout


@pytest.mark.parametrize("where", ["--base-url", "launch", "navigate", "unreachable"])
def test_a_password_in_a_url_reaches_no_file_and_no_terminal(retake, tmp_path, where):
    with Website({"/": INSIDE, "/open": "open"}) as site:
        url = site.url.replace("//", "//" + IN_URL)
        steps = {"--base-url": [{"launch": "/"}], "launch": [{"launch": url}],
                 "navigate": [{"launch": site.url + "/open"}, {"navigate": url}],
                 "unreachable": [{"launch": url + "/api/drop"}]}[where]
        (tmp_path / "flow.yaml").write_text(json.dumps({"steps": steps}))
        done = retake("check", "flow.yaml", *(["--base-url", url] if where == "--base-url" else []), status=None)
    assert "Tr0ub" not in done.stdout + done.stderr and files_with("Tr0ub", tmp_path / "retake-results") == []
    assert where == "unreachable" or files_with('"text": "inside"', tmp_path / "retake-results") == ["results.json"]


@pytest.mark.parametrize("by", ["flag", "variable"])
def test_a_proxy_with_a_password(retake, tmp_path, by):
    answer = guarded("<script>console.error('through')</script>", 407, "Proxy-Authenticate", "Proxy-Authorization")
    with Website({"/": answer}) as proxy:
        address = proxy.url.replace("//", "//" + IN_URL)
        (tmp_path / "flow.yaml").write_text("steps: [launch: 'http://shop.test/']")
        done = retake("record", "flow.yaml", "-o", "run.retake",
                      *([f"--browser-flag=--proxy-server={address}"] if by == "flag" else []),
                      env={"http_proxy": address if by == "variable" else "", "all_proxy": "", "no_proxy": ""})
    assert "[error] through" in done.stdout
    assert files_with("Tr0ub", tmp_path) == files_with(BASIC[6:], tmp_path) == []


def test_a_transcript_keeps_only_the_storage_that_its_run_used(retake, tmp_path):
    with Website({"/": script("say(localStorage.theme, document.cookie)")}) as site:
        (tmp_path / "state.json").write_text(json.dumps({
            "cookies": [{"name": "user", "value": value, "domain": domain, "path": "/", "expires": -1}
                        for value, domain in [("ada", "127.0.0.1"), ("elsewhere", ".bank.test")]],
            "origins": [{"origin": origin, "localStorage": [{"name": "theme", "value": value}]}
                        for value, origin in [("dusk", site.url), ("elsewhere", "https://bank.test")]]}))
        (tmp_path / "flow.yaml").write_text(
            json.dumps({"storage_state": "state.json", "steps": [{"launch": site.url}]}))
        retake("record", "flow.yaml", "-o", "run.retake")
    assert files_with("elsewhere", tmp_path) == files_with("bank.test", tmp_path) == ["state.json"]
    [run] = json.loads(retake("replay", "run.retake", "--json").stdout)["runs"]
    assert run["steps"][0]["step"]["logs"][0]["text"] == "dusk user=ada"
