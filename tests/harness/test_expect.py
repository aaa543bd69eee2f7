"""What an expect holds the page to, and what its failure shows."""

import pytest

from leaks import files_with
from playing import CLICK, button, only_virtual, script

FORM = """<title>Orders &nbsp;today</title>
<p role=status style="text-transform: uppercase">Saved <b>3</b>&nbsp;orders<span hidden>secretly</span></p>
<p id=empty></p><p id=name>Zo\u00eb</p>
<label>Customer <input value=Ada autofocus></label><select aria-label=Size><option value=l>Large</select>
<label><input type=checkbox checked style="display: none">Gift</label><i role=switch aria-checked=false>Wifi</i>
<button disabled>Pay</button><a href=/help>Help</a><ul><li>Fern<li>Moss<li>Fern<li hidden>Fern</ul>
<table><tr><td>A table<td>with no headers</table>
<div id=host></div><script>host.attachShadow({mode: 'open'}).innerHTML = '<p>in</p><p>shadow</p>'</script>"""

HOLDING = [
    {"role": "status", "has_text": "Saved 3 orders"},
    {"role": "status", "has_text": "SAVED * ORDERS"},
    {"selector": "#empty", "has_text": ""},
    {"selector": "#name", "has_text": "Zoe\u0308"},
    {"selector": "#host", "has_text": "in shadow"},
    {"role": "textbox", "name": "Customer", "value": "Ada", "focused": True, "enabled": True},
    {"role": "combobox", "value": "Large"},
    {"text": "Gift", "checked": True},
    {"role": "switch", "checked": False},
    {"role": "button", "name": "Pay", "disabled": True},
    {"role": "link", "attributes": {"href": "/h*", "target": None}},
    {"role": "row", "name": "A table", "has_text": "A table with no headers"},
    {"role": "listitem", "count": 3},
    {"role": "listitem", "has_text": "Fern", "count": 2},
    {"text": "secretly", "hidden": True},
    {"url": "/", "title": "Orders today"},
]
FAILING = [
    ({"role": "status", "has_text": "3 orders"}, 'its text is "Saved 3 orders"'),
    ({"role": "textbox", "value": "Ad"}, 'its value is "Ada"'),
    ({"role": "textbox", "has_text": "Ada"}, "it has no text; for what a field holds, expect its value"),
    ({"role": "switch", "checked": True}, "it is not checked"),
    ({"role": "link", "checked": False}, "it is nothing that can be checked"),
    ({"role": "button", "enabled": True}, "it is disabled"),
    ({"role": "link", "focused": True}, "it does not have the focus"),
    ({"role": "link", "attributes": {"href": None}}, 'its href is "/help"'),
    ({"role": "listitem", "count": 4}, "there are 3"),
    ({"role": "listitem", "has_text": "Fern"}, "3 elements match"),
    ({"role": "listitem", "hidden": True}, "3 such elements are visible"),
    ({"text": "secretly"}, 'no visible element shows "secretly"'),
    ({"selector": "span", "has_text": "secretly", "enabled": True}, "it"),
    ({"url": "/orders/*"}, "the URL is http://127.0.0.1:"),
    ({"title": "Orders"}, 'the title is "Orders'),
]


def expects(cases, **more):
    return [{"expect": {**case, **more}} for case in cases]


def error_of(step):
    assert step.fields["error"]["kind"] == "ERROR_KIND_EXPECTATION"
    return step.fields["error"]["message"]


def test_an_element_and_the_page(play):
    failing = [{**step, "settling": "off"} for step in expects([case for case, _ in FAILING], limit="50ms")]
    run = play(FORM, *expects(HOLDING), *failing, status=2, viewport="400x300")
    assert [step.text for step in run[:len(HOLDING) + 1] if "error" in step.fields] == []
    for step, (_, found) in zip(run[len(HOLDING) + 1:], FAILING, strict=True):
        assert f", but after 50 ms {found}" in error_of(step)


@only_virtual
def test_it_waits_in_page_time_and_takes_none_when_it_holds(play):
    page = button("setTimeout(() => go.textContent = 'late', 4000)")
    late = {"selector": "#go", "has_text": "late"}
    run = play(page, CLICK, *expects([late, late, {"selector": "#go", "has_text": "never"}]), status=2)
    assert 3000 < run[2].page_ms < 4500 and run[3].page_ms <= 32
    assert error_of(run[4]) == 'expected #go to have the text "never", but after 5000 ms its text is "late"'


@only_virtual
def test_requests_and_downloads(play):
    page = button(r"""
        const order = {customer: {name: 'Ada'}, items: [1, 2], id: 'x7'};
        await fetch('/api/echo', {method: 'POST', body: JSON.stringify(order)});
        await fetch('/api/echo?form', {method: 'PUT', body: new URLSearchParams({a: 'b'})});
        const href = URL.createObjectURL(new Blob(['\ufeffid,total\r\n1,5\r\n']));
        Object.assign(document.createElement('a'), {href, download: 'report-7.csv'}).click()""")
    post = {"request": "POST /api/echo"}
    holding = [{**post, "json": {"customer": {"name": "A*"}, "items": [1.0, 2]}, "count": 1},
               {"request": "PUT *?form", "has_text": "a=b"}, {"request": "DELETE *", "count": 0},
               {"download": "report-*.csv", "has_text": "id,total 1,*"}]
    failing = [({**post, "json": {"customer": {"name": "Alan"}}}, 'the request has "Ada" at customer.name'),
               ({**post, "json": {"items": [1]}}, "the request has 2 items at items"),
               ({**post, "json": {"customer": {"age": 1}}}, 'the request lacks customer.age in {"name":"Ada"}'),
               ({**post, "count": 0}, "there is 1"),
               ({"request": "POST /api/orders"}, "there were only POST http://127.0.0.1:"),
               ({"download": "a.pdf"}, 'there were only "report-7.csv"'),
               ({"download": "*.csv", "has_text": "id"}, r"id,total\r\n1,5")]
    run = play(page, CLICK, *expects(holding), *expects([case for case, _ in failing], limit="50ms"), status=2)
    assert ["error" in step.fields for step in run[:6]] == [False] * 6
    for step, (_, found) in zip(run[6:], failing, strict=True):
        assert found in error_of(step)


@pytest.mark.parametrize("secret", ["correct-horse-9", "4821"])
@only_virtual
def test_no_secret_shows_in_an_expect_or_a_mock(play, tmp_path, secret):
    page = "<input id=pw type=password><input id=old type=password value=prefilled><p id=out></p>" + script("""
        pw.onchange = () => fetch('/login', {method: 'POST', body: JSON.stringify({password: pw.value})})
            .then(answer => answer.json()).then(answer => console.log(answer.echo.length))""")
    is_distinctive = len(secret) > 8
    echo = {"request": "/login", "json": {"echo": secret if is_distinctive else "none"}}
    run = play(page, {"fill": {"selector": "#pw", "env": "SECRET"}}, {"press": "Tab"},
               *expects([{"selector": "#pw", "value": secret}, {"request": "/login", "json": {"password": secret}}]),
               *expects([{"selector": "#old", "value": "x"}, {"request": "/login", "has_text": "x"}], limit="50ms"),
               {"mocks": [echo]}, mocks=[echo], env={"SECRET": secret}, status=2)
    assert ["error" in step.fields for step in run] == [False] * 5 + [True, True, False]
    assert error_of(run[5]).endswith("it has another value, which is a secret")
    shown = "".join(step.text + str(step.fields["action"]) for step in run[1:])
    assert secret not in shown.replace(run.site.url, "")
    if is_distinctive:
        assert files_with(secret, tmp_path / "run.retake") == []
