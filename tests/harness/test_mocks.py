"""Mocks, latency and being offline, from a flow to the page and back through a replay."""

from playing import CLICK, button, only_virtual

ASK = """window.ask = async (url, options) => {
  const start = performance.now();
  const answer = await fetch(url, options).catch(() => null);
  const took = Math.floor((performance.now() - start) / 400) * 400;
  const words = answer ? [answer.status, answer.headers.get('content-type'), await answer.text()] : ['failed'];
  say(url.replace(/.*\\//, '/'), words.join(' '), took);
};"""


def said(step):
    return [line for line in step.logs if line.startswith(("/", "o"))]


@only_virtual
def test_each_kind_of_answer(play, tmp_path):
    (tmp_path / "rows.csv").write_text("a,b")
    page = f"<script>{ASK}</script>" + button("""
        for (const url of ['/api/count', '/api/count', '/api/count', '/file', '/broken', '/api/echo?text=real'])
            await ask(url);
        await ask('OTHER/far', {method: 'PUT', headers: {'X-Team': 'blue'}});
        ask('/never')""")
    run = play(page, CLICK, mocks=[
        {"request": "GET /api/count", "status": 503, "json": {"error": "down"}, "skip": 1, "times": 1,
         "delay": "800ms"},
        {"request": "/file", "file": "rows.csv"}, {"request": "/broken", "fail": True},
        {"request": "/api/echo*", "delay": "400ms"}, {"request": "PUT */far", "text": "hi"},
        {"request": "/never", "never": True}, {"request": "POST /file", "status": 500}])
    assert said(run[1]) == [
        "/count 200 text/plain 1 0", '/count 503 application/json {"error":"down"} 800', "/count 200 text/plain 2 0",
        "/file 200 text/csv; charset=utf-8 a,b 0", "/broken failed 0", "/echo?text=real 200 text/plain real 400",
        "/far 200 text/plain; charset=utf-8 hi 0"]
    assert "Still busy" not in run[1].text
    assert set(run.site.visits) - {"/favicon.ico"} == {"/", "/api/count", "/api/echo"}
    assert [event["text"] for event in run.result["steps"][-1]["step"]["events"]] == [
        "No request used the mock of POST /file"]


@only_virtual
def test_from_a_step_onward_and_through_an_export(play, retake, tmp_path):
    page = f"<script>{ASK} onoffline = ononline = ({{type}}) => say(type)</script>"
    page += button("ask('/api/echo?text=real')")
    run = play(page, {"mocks": [{"request": "/api/*", "json": [1]}]}, CLICK, {"mocks": []}, "offline", CLICK,
               "online", {"latency": "1200ms"}, CLICK)
    real = "/echo?text=real"
    expected = [f"{real} 200 application/json [1] 0", "offline", f"{real} failed 0", "online",
                f"{real} 200 text/plain real 1200"]
    assert [line for step in run for line in said(step)] == expected
    retake("export", "run.retake", "--flow", "-o", "again.yaml")
    text = (tmp_path / "again.yaml").read_text()
    assert "  - mocks: [{request: \"/api/*\", json: '[1]'}]\n" in text and "  - latency: 1200ms\n" in text


@only_virtual
def test_an_answer_is_held_for_another_or_for_steps(play):
    page = f"<script>{ASK}</script>" + button("ask('/first'); ask('/second'); ask('/third')")
    run = play(page, CLICK, "screenshot", "screenshot", mocks=[
        {"request": "/first", "text": "", "after": "/second"}, {"request": "/second", "text": ""},
        {"request": "/third", "text": "", "held_steps": 1}])
    assert [[line.split()[0] for line in said(step)] for step in run] == [[], ["/second", "/first"], ["/third"], []]
