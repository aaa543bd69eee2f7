"""Each page shows something that varies in an ordinary browser. `play` proves that a replay repeats it."""

import pytest

from playing import CLICK, button, script

NOW = "[Math.random(), crypto.randomUUID(), performance.now(), Date.now()].join(' ')"
WORKERS = {
    "/timers.js": f"setInterval(() => postMessage({NOW}), 130); onmessage = () => postMessage({NOW})",
    "/module.js": f"import '/part.js?jitter=60'; postMessage({NOW})",
    "/imports.js": f"importScripts('/part.js?jitter=60'); postMessage({NOW})",
    "/fetches.js": f"fetch('/api/unique?jitter=80').then(reply => reply.text()).then(id => postMessage(id + {NOW}))",
    "/nested.js": "new Worker('/fetches.js').onmessage = event => postMessage(event.data)",
    "/port.js": f"onmessage = ({{ports: [port]}}) => port.onmessage = () => port.postMessage({NOW})",
    "/socket.js": f"new WebSocket('/api/socket').onmessage = event => postMessage(event.data + {NOW})",
    "/part.js": "",
}
HEARD = "await new Promise(done => {}.onmessage = event => done(say(event.data)))"

SOURCES = {
    "clocks": "say(new Date().toString(), performance.timeOrigin, event.timeStamp, document.timeline.currentTime)",
    "random bytes": "say(crypto.getRandomValues(new Uint8Array(9)).join())",
    "generated key": """const key = await crypto.subtle.generateKey({name: 'AES-GCM', length: 128}, true, ['encrypt']);
                        say((await crypto.subtle.exportKey('jwk', key)).k)""",
    "digests": """await Promise.all([3e6, 1, 1e5].map(
                  n => crypto.subtle.digest('SHA-1', new Uint8Array(n)).then(() => say(n))))""",
    "IndexedDB": """const open = indexedDB.open('db'); open.onupgradeneeded = () => open.result.createObjectStore('s');
                    await new Promise(done => open.onsuccess = done);
                    for (let i = 0; i < 5; i++) await new Promise(done =>
                      open.result.transaction('s', 'readwrite').objectStore('s').put(i, i).onsuccess = done)""",
    "blobs": "say(await (await fetch(URL.createObjectURL(new Blob(['a'])))).text(), await new Blob(['b']).text())",
    "caches": "const cache = await caches.open('c'); await cache.add('/api/unique'); say((await cache.keys()).length)",
    "canvas to blob": "await new Promise(done => document.createElement('canvas').toBlob(done))",
    "compression": "await new Response(new Blob(['a']).stream().pipeThrough(new CompressionStream('gzip'))).blob()",
    "worker's timers": HEARD.format("new Worker('/timers.js')"),
    "module worker": HEARD.format("new Worker('/module.js', {type: 'module'})"),
    "importScripts": HEARD.format("new Worker('/imports.js')"),
    "worker's request": HEARD.format("new Worker('/fetches.js')"),
    "worker's socket": HEARD.format("new Worker('/socket.js')"),
    "nested worker": HEARD.format("new Worker('/nested.js')"),
    "blob worker": HEARD.format(f"new Worker(URL.createObjectURL(new Blob([`postMessage({NOW})`])))"),
    "racing workers": "await Promise.all([1, 2, 3].map(async () => " + HEARD.format("new Worker('/fetches.js')") + "))",
    "worker's port": """const {port1, port2} = new MessageChannel(); new Worker('/port.js').postMessage(0, [port2]);
                        port1.postMessage(0);""" + HEARD.format("port1"),
    "broadcast": "const channel = new BroadcastChannel('c'); new BroadcastChannel('c').postMessage(1);"
                 + HEARD.format("channel"),
    "racing responses": """await Promise.all([...'abcdefgh'].map(
                           k => fetch('/api/echo?jitter=90&' + k).then(() => say(k))))""",
    "cache buster": "say(await (await fetch(`/api/unique?${Date.now()}-${Math.random()}`)).text())",
}


@pytest.fixture
def clock():
    return "virtual"


@pytest.mark.parametrize("kind", SOURCES)
def test_a_replay_repeats(play, kind):
    _, click, _ = play(button(f"{SOURCES[kind]}; say('at', {NOW})"), CLICK, {"wait": "300ms"}, files=WORKERS)
    assert any(line.startswith("at ") for line in click.logs) and "[Not held]" not in click.text


# Ways to reach a worker other than its own postMessage: the worker's script, and the page's. `answer` is slow work.
PORT = "const {port1, port2} = new MessageChannel(); worker.postMessage(0, [port2]); await pause();"
ON_PORT = "onmessage = ({ports: [port]}) => port.onmessage = () => answer(%s)"
WAYS_IN = {
    "response": ("fetch('/api/unique').then(reply => reply.text()).then(() => answer(self))", ""),
    "failed request": ("fetch('/api/drop').catch(() => answer(self))", ""),
    "XHR": ("const xhr = new XMLHttpRequest(); xhr.open('GET', '/'); xhr.onload = () => answer(self); xhr.send()", ""),
    "socket": ("new WebSocket('/api/socket').onopen = () => answer(self)", ""),
    "port": (ON_PORT % "self", PORT + "port1.postMessage(0); sent()"),
    "port both ways": (ON_PORT % "port", PORT + "port1.onmessage = worker.onmessage; port1.postMessage(0); sent()"),
    "sibling's port": (ON_PORT % "self", "const sibling = new Worker('/sibling.js');" + PORT
                       + "sibling.postMessage(0, [port1]); sent()"),
    "broadcast": ("new BroadcastChannel('c').onmessage = () => answer(self)",
                  "await pause(); new BroadcastChannel('c').postMessage(0); sent()"),
    "lock": ("onmessage = () => navigator.locks.request('l', () => answer(self))",
             "await navigator.locks.request('l', () => (worker.postMessage(0), pause())); sent()"),
}


@pytest.mark.parametrize("script_name", ["inner", "outer"])
@pytest.mark.parametrize("way", WAYS_IN)
def test_a_worker_has_the_pages_time_however_it_is_reached(play, way, script_name):
    in_worker, in_page = WAYS_IN[way]
    files = {"/inner.js": """const answer = to => {
                               for (let i = 0; i < 3e5; i++) self.sum = i;
                               to.postMessage(Date.now()) };""" + in_worker,
             "/outer.js": """const inner = new Worker('/inner.js'); inner.onmessage = event => postMessage(event.data);
                             onmessage = event => inner.postMessage(0, [...event.ports])""",
             "/sibling.js": "onmessage = ({ports: [port]}) => port.postMessage(0)"}
    page = button(f"""const worker = new Worker('/{script_name}.js'); let sentAt;
                      const pause = () => new Promise(done => setTimeout(done, 50)), sent = () => sentAt = Date.now();
                      worker.onmessage = ({{data}}) => say('lag', Date.now() - data, data - (sentAt ?? data));
                      {in_page}""")
    _, click = play(page, CLICK, files=files)
    assert [line for line in click.logs if line.startswith("lag")] == ["lag 0 0"]


@pytest.mark.parametrize("listen", ["port1.onmessage = ping", "port1.addEventListener('message', ping); port1.start()"])
def test_an_endless_chain_of_tasks_is_named_and_waits_for_no_worker(play, listen):
    page = script(f"""new Worker('/part.js');
                      const {{port1, port2}} = new MessageChannel(), ping = () => port2.postMessage(0);
                      {listen}; ping()""")
    launch, = play(page, files=WORKERS)
    assert "[Not held] A replay may not repeat a long chain of tasks" in launch.text


# What the browser does for the page in its own time, and the text that it comes to.
BLOB = "new Blob(['a'])"
FOLDER = "const folder = await navigator.storage.getDirectory(), file = await folder.getFileHandle('a', {create: 1});"
JOBS = {
    "cached body": ("""const cache = await caches.open('c'); await cache.put('/a', new Response('a'));
                       return (await cache.match('/a')).text()""", "a"),
    "cached stream": (f"await (await caches.open('c')).put('/a', new Response({BLOB}.stream())); return 'a'", "a"),
    "response of a blob": (f"return new Response({BLOB}).clone().text()", "a"),
    "request of a blob": (f"return new Request('/', {{method: 'POST', body: {BLOB}}}).text()", "a"),
    "form with a file": (f"""const form = new FormData(); form.set('f', {BLOB});
                             return (await new Response(form).formData()).get('f').text()""", "a"),
    "stream of a blob": ("return (await new Response(new Blob([new Uint8Array(15e5)]).stream()).blob()).size",
                         "1500000"),
    "stream of nothing": ("return (await new Blob().stream().getReader().read()).done", "true"),
    "data URL": ("return (await fetch('data:,a')).text()", "a"),
    "offscreen canvas": ("""const canvas = new OffscreenCanvas(9, 9); canvas.getContext('2d');
                            return (await canvas.convertToBlob({type: 'image/jpeg'})).type""", "image/jpeg"),
    "written file": (FOLDER + """const out = await file.createWritable(); await out.write('a'); await out.close();
                                 return (await file.getFile()).text()""", "a"),
    "listed folder": (FOLDER + "return (await Array.fromAsync(folder.keys())).join()", "a"),
    "passed lock": ("return (await Promise.all([...'ab'].map(k => navigator.locks.request('l', () => k)))).join('')",
                    "ab"),
    "broadcast": ("""const [from, to] = [0, 1].map(() => new BroadcastChannel('c')); from.postMessage('a');
                     return new Promise(done => to.onmessage = event => done(event.data))""", "a"),
    "permission": ("return typeof await Notification.requestPermission()", "string"),
    "geolocation": ("return new Promise(done => navigator.geolocation.getCurrentPosition(done, e => done(e.code)))",
                    "1"),
    "passkeys": ("return PublicKeyCredential.isUserVerifyingPlatformAuthenticatorAvailable()", "false"),
}


@pytest.mark.parametrize("kind", JOBS)
def test_the_browsers_work_takes_no_page_time(record, kind):
    job, result = JOBS[kind]
    page = button(f"""const start = performance.now(), results = new Set();
                      for (let i = 0; i < 20; i++) results.add(await (async () => {{ {job} }})());
                      say([...results].join(), performance.now() - start)""")
    assert record(page, CLICK).logs == [f"{result} 0"]


def test_a_cache_takes_only_good_responses(record):
    page = button("""const cache = await caches.open('c');
                     await cache.addAll(['/', '/absent']).catch(error => say(error.name));
                     await cache.add('/'); say((await cache.keys()).length)""")
    assert [line for line in record(page, CLICK).logs if "404" not in line] == ["TypeError", "1"]


def gif():
    """Two frames of one pixel, 70 ms each, for ever."""
    frames = b"".join(b"!\xf9\x04\0\x07\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02\x02" + pixel + b"\x01\0"
                      for pixel in (b"D", b"L"))
    return b"GIF89a\x01\0\x01\0\x80\0\0\xff\0\0\0\0\xff!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0" + frames + b";"


MOTION = {
    "CSS": """<style>@keyframes turn { to { rotate: 1turn; background: red } }
              @keyframes slide { to { translate: 300px } }
              </style><p class=big style='background: blue; animation: turn 1.3s linear infinite'>
              <p class=big style='background: blue; animation: slide 0.7s infinite'>""",
    "transition": """<p class=big id=box style='background: blue; transition: translate 9s linear, width 9s linear'>
                     <script>onclick = () =>
                       box.style.cssText += `translate: ${Math.random() * 600}px; width: 50%`</script>""",
    "SMIL": """<svg xmlns="http://www.w3.org/2000/svg"><circle r="20" cy="40">
               <animate attributeName="cx" to="280" dur="1.7s" repeatCount="indefinite"/></circle></svg>""",
    "canvas": "<canvas id=c></canvas>" + script("""(function draw(time) {
              c.getContext('2d').fillRect(time / 30 % 300, Math.random() * 150, 5, 5);
              requestAnimationFrame(draw) })(0)"""),
    "WebGL": "<canvas id=c></canvas>" + script("""const gl = c.getContext('webgl'); setInterval(() => {
             gl.clearColor(Math.random(), 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT) }, 90)"""),
    "written frame": "<iframe id=inner></iframe>" + script("""inner.contentDocument.write(
        `<body onload="document.body.animate({rotate: '1turn'}, {duration: 1300, iterations: 1 / 0})">spin`);
                     inner.contentDocument.close()"""),
    "GIF": "<img src=/blink.gif class=big>",
    "caret": "<input autofocus class=big>",
}


@pytest.mark.parametrize("place", ["page", "frame", "next site"])
@pytest.mark.parametrize("kind", MOTION)
def test_motion_is_left_on_and_repeated(play, kind, place):
    page = {"page": MOTION[kind], "frame": "<iframe src=OTHER/moving width=900 height=600 style=border:0></iframe>",
            "next site": script("location = 'OTHER/moving'")}[place]
    waits = [{"wait": f"{ms}ms", "settling": "off"} for ms in (70, 230, 310)]
    run = play(page, CLICK, *waits, CLICK, files={"/moving": MOTION[kind], "/blink.gif": gif()})
    assert len({step.picture for step in run[1:]}) > 1


def test_a_session_has_its_own_seed_unless_it_is_given_one(record):
    page = script("say(Math.random(), crypto.randomUUID())") + "<iframe src=/inner></iframe>"
    files = {"/inner": script("say(Math.random(), crypto.randomUUID())")}
    first, second = (record(page, "reload", files=files).logs for _ in range(2))
    assert len({*first, *second}) == 8
    assert record(page, files=files, seed="a").logs == record(page, files=files, seed="a").logs


@pytest.mark.parametrize("source, name", [
    ("new RTCPeerConnection()", "WebRTC"), ("new AudioContext()", "the clock of an AudioContext"),
    ("new Image().src = '/moving.svg'", "the edges in an animated SVG image"),
    ("new SharedWorker('/part.js')", "the timing of a shared worker"),
    ("await crypto.subtle.generateKey('Ed25519', true, ['sign'])", "Ed25519 keys")])
def test_what_is_not_held_is_named(play, source, name):
    _, click = play(button(source), CLICK, files={**WORKERS, "/moving.svg": MOTION["SMIL"]})
    assert f"[Not held] A replay may not repeat {name}" in click.text
