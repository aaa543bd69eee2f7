"""A model's calls, as it wrote them."""

from serving import CLOSE, Code, click, logs, png_size, refused


def call(service, session, text, **fields):
    return service.act(session, tool_call={"input": text, **fields})


def test_every_spelling_acts(service, site):
    session = call(service, "", f"I will look.\n<browser_action action=LAUNCH url='{site.url}/?a&b'/>").session_id
    spellings = ['<browser_action action="click" coordinate="40,80"/>',
                 "<browser_action><action>click</action><coordinate> 40, 80 </coordinate></browser_action>",
                 '{"action":"click","coordinate":"20,40@512x360","url":null}',
                 '{"action":"click","coordinate":{"x":40,"y":80}}']
    for number, spelling in enumerate(spellings, 1):
        step = call(service, session, spelling, name="browser_action").step
        assert (logs(step), step.pointer.x, step.pointer.y) == ([f"a&b {number}"], 40, 80)
    service.act(session, CLOSE)


def test_coordinates_are_scaled_to_the_sessions_viewport(service, site):
    first = call(service, "", f'{{"action":"launch","url":"{site.url}"}}',
                 settings={"viewport": {"width": 900, "height": 600}})
    assert png_size(first.step.screenshot.data) == (900, 600)
    pointer = call(service, first.session_id, '{"action":"click","coordinate":"50,50@100x100"}').step.pointer
    assert (pointer.x, pointer.y) == (450, 300)
    service.act(first.session_id, CLOSE)


def test_a_malformed_call_says_how_to_mend_it(service, session):
    with refused(Code.INVALID_ARGUMENT, "450,300"):
        call(service, session, '{"action":"click","coordinate":"left"}')
    assert service.act(session, click()).step.index == 2


def test_another_tool_closes_the_session_and_a_launch_opens_the_next(service, session, site):
    assert call(service, session, '{"path":"a.js"}', name="write_to_file").step.action.HasField("close")
    assert "write_to_file" in service.recorded(session).end.reason
    with refused(Code.FAILED_PRECONDITION, "write_to_file"):
        call(service, session, '{"action":"scroll_down"}')

    again = call(service, session, f'{{"action":"launch","url":"{site.url}"}}')
    assert again.session_id != session and again.step.index == 1
    service.act(again.session_id, CLOSE)


def test_another_tool_with_no_session_does_nothing(service):
    reply = call(service, "", "", name="read_file")
    assert (reply.session_id, reply.step.index) == ("", 0)
