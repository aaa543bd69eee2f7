import pytest

from playing import CLICK, button, only_virtual, script

DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><circle cx="20" cy="20" r="20"/></svg>'

FINITE = {
    "slow response": "await fetch('/api/echo?delay=900')",
    "chain of requests": "for (let i = 0; i < 4; i++) await (await fetch('/api/echo?delay=150')).text()",
    "XMLHttpRequest": """const request = new XMLHttpRequest(); request.open('GET', '/api/echo?delay=700');
                         await new Promise(done => { request.onload = done; request.send() })""",
    "blocking request": "const request = new XMLHttpRequest(); request.open('GET', '/api/echo', false); request.send()",
    "preflight": "await fetch('OTHER/api/echo?delay=600', {method: 'PUT', headers: {'X-Team': 'blue'}})",
    "opaque response": "await fetch('OTHER/api/echo?delay=600', {mode: 'no-cors'})",
    "debounce": "await new Promise(done => setTimeout(done, 400)); await fetch('/api/echo?delay=300')",
    "chain of timers": "for (let i = 0; i < 4; i++) await new Promise(done => setTimeout(done, 300))",
    "module": "await import('/late.js?delay=600')",
    "image": "const image = new Image(); image.src = '/dot.svg?delay=700'; await image.decode()",
    "transition": """go.style.transition = 'width 1200ms'; go.offsetWidth; go.style.width = '300px';
                     await new Promise(done => go.ontransitionend = done)""",
    "animation": "await go.animate({rotate: '1turn'}, {duration: 500, delay: 700}).finished",
    "frames": """for (const end = performance.now() + 900; performance.now() < end;)
                   await new Promise(requestAnimationFrame)""",
    "view transition": "await document.startViewTransition(() => go.textContent = 'gone').finished",
    "idle callback": "await new Promise(requestIdleCallback)",
    "observer": "await new Promise(done => new IntersectionObserver(done).observe(go))",
    "spinning": """for (const end = Date.now() + 80; Date.now() < end;);
                   for (const end = performance.now() + 9; performance.now() < end;);""",
    "frame": """const frame = document.body.appendChild(document.createElement('iframe'));
                await new Promise(done => { frame.onload = done; frame.src = 'OTHER/api/echo?delay=700' })""",
    "worker's timers": "await new Promise(done => new Worker('/timers.js').onmessage = done)",
    "worker's request": "await new Promise(done => new Worker('/worker.js').onmessage = done)",
}


@pytest.mark.parametrize("kind", FINITE)
def test_a_step_waits_for(play, kind):
    files = {"/late.js": "import '/later.js?delay=300'", "/later.js": "", "/dot.svg": DOT,
             "/timers.js": "setTimeout(() => setTimeout(() => postMessage(1), 300), 300)",
             "/worker.js": "fetch('/api/echo?delay=700').then(() => postMessage(1))"}
    _, click = play(button(FINITE[kind] + "; say('done')"), CLICK, files=files)
    assert click.logs == ["done"]
    assert "[Still busy]" not in click.text and "[Not held]" not in click.text


@only_virtual
def test_a_step_waits_for_the_message_of_an_invalid_field(play):
    launch, click, later = play("<form><button class=big>go</button><input required style='caret-color: transparent'>",
                                CLICK, {"wait": "1s"})
    assert launch.picture != click.picture == later.picture


def test_a_step_waits_for_a_font(play, root):
    font = (root / "golden/site/fonts/Inter-Regular.otf").read_bytes()
    page = "<style>@font-face { font-family: Late; src: url(/late.otf?delay=700) }</style>" + button(
        "go.style.fontFamily = 'Late'; document.fonts.onloadingdone = () => say('loaded')")
    assert play(page, CLICK, files={"/late.otf": font})[1].logs == ["loaded"]


def test_a_step_waits_for_a_lazy_image(play):
    page = """<div style="height: 9000px"></div>
              <img loading=lazy width=40 height=40 src="/dot.svg?delay=600" onload="say('shown')">"""
    assert [step.logs for step in play(page, {"press": "End"}, files={"/dot.svg": DOT})] == [[], ["shown"]]


@pytest.mark.parametrize("leave", ["location = '/next?delay=700'", "setTimeout(() => location = 'OTHER/next', 300)",
                                   "location = '/refresh'", "location = '/api/redirect?delay=300&to=/next'",
                                   "location = '/hop'"])
def test_a_step_follows_navigation(play, leave):
    files = {"/next": script("await fetch('/api/echo?delay=200'); say('arrived')"),
             "/refresh": "<meta http-equiv=refresh content='0; url=/next'>",
             "/hop": "<script>location.replace('/next')</script>"}
    _, click = play(button(leave), CLICK, files=files)
    assert click.logs == ["arrived"] and "/next" in click.url


@pytest.mark.parametrize("stay",
                         ["location = '/api/status?code=204'", "location = '#part'", "location = 'mailto:a@b.c'",
                          "history.pushState(0, '', '/moved')",
                          "navigation.onnavigate = event => event.preventDefault(); location = '/next'",
                          "navigation.onnavigate = event => event.intercept(); location = '/next'"])
def test_a_navigation_that_loads_nothing_holds_nothing(play, stay):
    _, click = play(button(f"{stay}; setTimeout(() => say('stayed'), 100)"), {**CLICK, "timeout": "4s"})
    assert click.logs[-1] == "stayed"


ENDLESS = {
    "frames": ("(function draw() { document.body.style.opacity = Math.random(); requestAnimationFrame(draw) })()",
               "a requestAnimationFrame loop"),
    "timers": ("(function again() { setTimeout(again, 100) })()", "a chain of timers"),
    "polling": ("for (;;) { await fetch('/api/echo'); await new Promise(done => setTimeout(done, 200)) }",
                "repeated requests such as GET"),
    "polling on an interval": ("setInterval(() => fetch('/api/echo?at=' + Date.now()), 250)", ""),
    "interval": ("setInterval(() => document.title = 'tick', 50)", ""),
    "long animation": ("go.animate({opacity: 0}, 60000)", "an animation on button#go"),
    "endless animation": ("go.animate({opacity: 0}, {duration: 700, iterations: Infinity})", ""),
    "long poll": ("fetch('/api/hold')", "/api/hold has had no answer"),
    "font that never comes": ("new FontFace('Never', 'url(/api/hold)').load()", "/api/hold has had no answer"),
    "image that never comes": ("document.body.append(Object.assign(new Image(), {src: '/api/hold'}))", "no answer"),
    "event stream": ("new EventSource('/api/events')", ""),
    "endless body": ("(await fetch('/api/pieces?endless=1')).text()", ""),
    "socket": ("new WebSocket('/api/socket')", ""),
    "tasks": ("const {port1, port2} = new MessageChannel(); (port1.onmessage = () => port2.postMessage(0))()", ""),
}


@pytest.mark.parametrize("kind", ENDLESS)
def test_endless_work_holds_at_most_one_step(play, kind):
    source, named = ENDLESS[kind]
    launch, click = play(button("say('alive')") + script(source), CLICK, settling={"response_wait": "1s"})
    assert named in launch.text
    assert click.logs == ["alive"] and "[Still busy]" not in click.text


@pytest.mark.parametrize("tag", ["<link rel=stylesheet href=/api/hold>", "<script src=/api/hold></script>",
                                 "<iframe src=/api/hold></iframe>"])
def test_a_page_that_never_finishes_loading_has_a_picture(play, tag):
    launch, click = play(f"{tag}<p>Words", CLICK, settling={"response_wait": "500ms"})
    assert "/api/hold has had no answer" in launch.text and launch.size == click.size == (1024, 720)


def test_a_page_is_blank_until_its_styles_come(play):
    page = """<script>onhashchange = () => fetch('/api/release')</script>
              <link rel=stylesheet href=/api/hold onload="say('styled')" onerror="say('styled')"><p>Words"""
    styled_words = {"wait_for": {"selector": "html[data-said] p"}}
    launch, whole, _, styled = play(page, {"screenshot": "full_page"}, {"navigate": "/#go"}, styled_words,
                                    step_timeout="6s")
    assert launch.fields["screenshot"]["premature"] and "premature" not in styled.fields["screenshot"]
    assert "is blank until" in launch.text and launch.picture == whole.picture != styled.picture
    assert "is blank until" not in styled.text


@pytest.mark.parametrize("tag", ["<link rel=stylesheet href='/late.css?delay=900' onload=\"say('came')\">",
                                 "<script type=module src='/late.js?delay=900'></script>",
                                 "<script defer src='/late.js?delay=900'></script>"])
def test_styles_and_scripts_are_waited_for_past_the_response_wait(play, tag):
    [launch] = play(tag, files={"/late.css": "", "/late.js": "say('came')"}, settling={"response_wait": "100ms"})
    assert launch.logs == ["came"] and "[Still busy]" not in launch.text


def test_another_sites_optional_script_is_not(play):
    [launch] = play("<script async src=OTHER/api/hold></script>", settling={"response_wait": "100ms"})
    assert "[Still busy]" in launch.text and "premature" not in launch.fields["screenshot"]


def test_a_late_answer_is_still_delivered(play):
    page = button("fetch('/api/release')") + script("say(await (await fetch('/api/hold')).text())")
    assert play(page, CLICK, {"wait_for": {"selector": "html[data-said] button"}},
                settling={"response_wait": "300ms"}).logs == ["released"]


def test_a_far_timer_waits_for_a_later_step(play):
    run = play(script("setTimeout(() => say('late'), 2500)"), {"wait": "3s"})
    assert [step.logs for step in run] == [[], ["late"]]


@only_virtual
def test_a_long_wait_runs_every_timer_at_its_time(play):
    page = button("say(count, Math.floor(performance.now() / 60000))") + """
        <script>let count = 0; setInterval(() => count++, 60000)</script>"""
    assert play(page, {"wait": "90m"}, CLICK).logs == ["90 90"]


@only_virtual
def test_the_rule_can_be_changed(play):
    page = button("setTimeout(() => say('fired'), 900)")
    run = play(page, {**CLICK, "settling": {"quiet": "1s"}}, {**CLICK, "settling": "off"}, "screenshot")
    assert [step.logs for step in run] == [[], ["fired"], [], []]
    assert run[2].page_ms == 16


def test_wait_for(play):
    page = button("setTimeout(() => go.textContent = 'Saved', 1500); setTimeout(() => go.remove(), 3000)")
    run = play(page, CLICK, {"wait_for": {"text": "Saved"}}, {"wait_for": {"selector": "#go", "hidden": True}},
               {"wait_for": {"text": "Never", "limit": "200ms"}}, status=2)
    assert ["[Error]" in step.text for step in run] == [False, False, False, False, True]
    assert "after 200 ms" in run[4].text
