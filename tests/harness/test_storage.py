"""Storage state: what Playwright saves, or a login leaves, is what the page finds."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from playing import Run, only_virtual, script
from website import Website

# dump() tells all that a page can of its databases, the order of keys included.
LIBRARY = """
const done = request => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});
async function create(name, version, upgrade) {
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () => upgrade(opening.result);
  (await done(opening)).close();
}
async function show(value, seen = []) {
  if (Object(value) !== value) return `${typeof value}:${Object.is(value, -0) ? '-0' : escape(value)}`;
  if (seen.includes(value)) return `ref ${seen.indexOf(value)}`;
  seen.push(value);
  const parts = [value.constructor.name];
  if (value instanceof Date) parts.push(+value);
  else if (value instanceof RegExp || value instanceof Error) parts.push(`${value}`);
  else if (value instanceof ArrayBuffer) parts.push(...new Uint8Array(value));
  else if (value instanceof Blob) parts.push(value.type, value.name, value.lastModified, await value.text());
  else if (value instanceof CryptoKey) parts.push(JSON.stringify(await crypto.subtle.exportKey('jwk', value)));
  else for (const [key, item] of value.entries?.() ?? Object.entries(value)) {
    parts.push(await show(key, seen), await show(item, seen));
  }
  return `(${parts.join(' ')})`;
}
async function dump() {
  const lines = [];
  for (const {name, version} of (await indexedDB.databases()).sort((a, b) => a.name < b.name ? -1 : 1)) {
    const database = await done(indexedDB.open(name));
    lines.push(name, version);
    for (const name of database.objectStoreNames) {
      const store = database.transaction(name).objectStore(name);
      const indexes = [...store.indexNames].map(name => store.index(name));
      lines.push(name, store.keyPath, store.autoIncrement);
      lines.push(indexes.map(i => [i.name, i.keyPath, i.unique, i.multiEntry]));
      lines.push(await show(await Promise.all([store.getAllKeys(), store.getAll(), ...indexes.map(i => i.getAllKeys())]
        .map(done))));
    }
    database.close();
  }
  const text = JSON.stringify(lines);
  // A log line has a limit.
  const hash = new Uint8Array(await crypto.subtle.digest('SHA-1', new TextEncoder().encode(text)));
  return `${text.slice(0, 24)} ${hash.join('')}`;
}
"""
FILL = """
await create('empty', 1, () => {});
await create('shop', 7, database => {
  const users = database.createObjectStore('users', {keyPath: 'id', autoIncrement: true});
  users.createIndex('mail', 'mail', {unique: true});
  users.createIndex('tags', 'tags', {multiEntry: true});
  users.createIndex('full', ['last', 'first']);
  users.add({mail: 'ada@example.com', tags: ['a', 'b'], last: "O'Hara <\\/script> \\u2028 😀", first: 'Ada'});
  users.add({mail: 'alan@example.com', born: new Date(5), tags: []});
  database.createObjectStore('pairs', {keyPath: ['a', 'b.c']}).add({a: 1, b: {c: 'x'}});
  database.createObjectStore('selves', {keyPath: ''}).add('itself');
  const loose = database.createObjectStore('loose');
  for (const key of [1.5, 'text', new Date(9), [1, ['x']], new Uint8Array([1, 255])]) loose.add('key', key);
  const ring = {when: new Date(1)};
  ring.self = ring;
  let deep = {z: 1, a: 2}, deepDate = new Date(3);
  for (let i = 0; i < 14; i++) [deep, deepDate] = [{deep}, {deepDate}];
  const numbers = [0.1 + 0.2, 5e-324, 1.7976931348623157e308, 2 ** 53 + 2, 2 ** 63, -(2 ** 63), 1e21, -1,
                   ...Array.from({length: 200}, (_, i) => Math.sin(i) * 1e3)];
  [undefined, [NaN, -0, -Infinity, 0, '', false, null, 1n], 12n ** 30n,
   /a+/gi, new RangeError('far'), ring, deep, deepDate,
   new Float64Array([0.5]), new BigInt64Array([-1n]), new Uint8Array([1, 2, 3]).subarray(1), new ArrayBuffer(2),
   {a: {}, b: [], c: null, d: [[], [null], {}], e: '007', json: 'true'}, numbers, {z: numbers, a: 1},
   ...EXTRA].forEach((value, index) => loose.add(value, 100 + index));
});
"""
DUMP = script(LIBRARY + "say(await dump())")


def filling(extra="", then="say(await dump())"):
    return script(f"{LIBRARY} const EXTRA = [{extra}]; {FILL} {then}")


def one_record(record, origin="http://retake.localhost", **store):
    database = {"name": "shop", "version": 1, "stores": [{"name": "users", "records": [record], **store}]}
    return {"origins": [{"origin": origin, "indexedDB": [database]}]}


@pytest.fixture(scope="module")
def site():
    with Website({"/": DUMP, "/fill": filling()}) as website:
        yield website


@pytest.fixture(scope="module")
def by_playwright(site, tmp_path_factory):
    """The text of a state that Playwright saved, and the dump of the page that it saved it from."""
    path = tmp_path_factory.mktemp("playwright") / "state.json"
    said = subprocess.check_output(["node", Path(__file__).with_name("write_state.js"), shutil.which("chromium"),
                                    site.url + "/fill", path], text=True)
    assert said.startswith('["empty",1,"shop",7,')
    return path.read_text(), said.strip()


@pytest.fixture
def saved(by_playwright, tmp_path):
    """Writes that state as state.json, and gives its dump."""
    (tmp_path / "state.json").write_text(by_playwright[0])
    return by_playwright[1]


def test_the_page_finds_the_databases_that_playwright_saved(play, site, saved):
    site.visits.clear()
    assert play("", base_url=site.url, storage_state="state.json").logs == [saved]
    assert site.visits == ["/"]


def test_databases_are_written_once(play, site, saved):
    site.files["/drop"] = script(LIBRARY + """say(history.length, (await indexedDB.databases()).length);
                                              await done(indexedDB.deleteDatabase('shop'))""")
    run = play("", base_url=site.url, storage_state="state.json", steps=[{"launch": "/drop"}, "reload"])
    assert run.logs == ["2 2", "2 1"]


def test_a_frame_of_another_origin_finds_its_databases(play, site, saved):
    assert play(f"<iframe src={site.url}></iframe>", storage_state="state.json").logs == [saved]


def test_an_origin_that_is_not_visited_changes_nothing(record, retake, site, saved, tmp_path):
    page = script("""say(Math.random(), performance.now(), Date.now(), history.length, await indexedDB.databases());
                     if (!opener) open('/')""")

    def run(**settings):
        steps = record(page, seed="same", time="2030-01-01", **settings)
        return [(step.logs, step.picture, step.page_ms) for step in steps]

    connections = site.connections
    assert run(storage_state="state.json") == run()
    assert site.connections == connections


def test_an_exported_flow_has_the_databases_inline(record, retake, site, saved, tmp_path):
    record("", base_url=site.url, storage_state="state.json")
    (tmp_path / "state.json").unlink()
    retake("export", "run.retake", "--flow", "-o", "first.yaml")
    again = retake("record", "first.yaml", "-o", "again.retake", "--json")
    assert Run(json.loads(again.stdout)).logs == [saved]
    retake("export", "again.retake", "--flow", "-o", "second.yaml")
    first, second = ([line for line in (tmp_path / name).read_text().split("\n") if "indexed_db" in line]
                     for name in ("first.yaml", "second.yaml"))
    assert len(first) == 1 and first == second


def test_a_login_leaves_the_databases_of_an_origin_that_it_has_left(play, tmp_path):
    extra = """0, '', false, null, NaN, -0, new DataView(new ArrayBuffer(1)),
               new Map([[{a: 1}, new Set([1, 'x'])]]), new Blob(['hi'], {type: 'text/plain'}), 'half \\ud83d',
               new File(['body'], 'a.txt', {lastModified: 4}), JSON.parse('{"__proto__": 1}'), new Date(NaN),
               await crypto.subtle.generateKey({name: 'HMAC', hash: 'SHA-256'}, true, ['sign'])"""
    then = """await navigator.serviceWorker.register('/worker.js'); await navigator.serviceWorker.ready;
              await fetch('/api/redirect?to=/&cookie=dump=' + (await dump()).split(' ')[1] + ';Path=/');
              document.body.append('signed in')"""
    files = {"/": script(LIBRARY + "say(document.cookie === 'dump=' + (await dump()).split(' ')[1])"),
             "/worker.js": "onfetch = event => event.request.mode == 'navigate' && event.respondWith(fetch('/leak'))",
             "/fill": filling(extra, then), "/away": "away"}
    with Website(files) as site:
        (tmp_path / "login.yaml").write_text(json.dumps({"steps": [
            {"launch": site.url + "/fill"}, {"wait_for": {"text": "signed in"}},
            {"navigate": site.url.replace("127.0.0.1", "localhost") + "/away"}]}))
        assert play("", base_url=site.url, login="login.yaml").logs == ["true"]
        assert site.visits == ["/fill", "/worker.js", "/api/redirect", "/", "/away", "/"]


def test_a_login_names_what_it_cannot_hand_on(retake, tmp_path):
    key = "await crypto.subtle.generateKey({name: 'HMAC', hash: 'SHA-256'}, false, ['sign'])"
    with Website({"/": filling(key)}) as site:
        (tmp_path / "login.yaml").write_text(f"steps: [launch: '{site.url}']")
        (tmp_path / "flow.yaml").write_text(f"login: login.yaml\nsteps: [launch: '{site.url}']")
        done = retake("record", "flow.yaml", "-o", "run.retake", status=2)
    assert 'database "shop": store "loose": record 17: a CryptoKey that is not extractable' in done.stderr


@pytest.mark.parametrize("source", ["storage_state", "login"])
def test_a_partitioned_cookie_stays_in_its_partition(play, tmp_path, source):
    cookie = "document.cookie = `${name}=1; Secure; SameSite=None; Partitioned`"
    files = {"/set": script(f"const name = 'top'; {cookie}") + "<iframe src=/wrap></iframe>",
             "/wrap": script("location = 'OTHER/set-inner'"),
             "/set-inner": script(f"const name = 'framed'; {cookie}; say('set')"),
             "/": script("say(location.hostname, document.cookie)"),
             "/framing": "<iframe src=OTHER/></iframe>"}
    with Website(files) as site:
        if source == "login":
            (tmp_path / "given.json").write_text(json.dumps({"steps": [{"launch": site.url + "/set"}]}))
        else:
            subprocess.run(["node", Path(__file__).with_name("write_state.js"), shutil.which("chromium"),
                            site.url + "/set", tmp_path / "given.json"], check=True, stdout=subprocess.DEVNULL)
        other = site.url.replace("127.0.0.1", "localhost")
        run = play("", {"navigate": "/framing"}, {"navigate": other}, base_url=site.url, **{source: "given.json"})
    assert run.logs == ["127.0.0.1 top=1", "localhost framed=1", "localhost "]


def test_a_partition_is_read_and_written_inline(record, retake, tmp_path):
    cookie = {"name": "a", "value": "1", "domain": "127.0.0.1", "secure": True, "partitionKey": "http://127.0.0.1",
              "_crHasCrossSiteAncestor": False}
    assert record(script("say(document.cookie)"), storage_state={"cookies": [cookie]}).logs == ["a=1"]
    retake("export", "run.retake", "--flow", "-o", "exported.yaml")
    assert 'partition_key: http://127.0.0.1, has_cross_site_ancestor: false' in (tmp_path / "exported.yaml").read_text()


@only_virtual
def test_an_origin_may_be_written_as_an_address(play, site, tmp_path):
    site.files["/theme"] = script("say(localStorage.theme)")
    (tmp_path / "state.json").write_text(json.dumps(
        {"origins": [{"origin": site.url.upper() + "/", "localStorage": [{"name": "theme", "value": "dusk"}]}]}))
    assert play("", storage_state="state.json", steps=[{"launch": site.url + "/theme"}]).logs == ["dusk"]


@only_virtual
def test_a_value_that_playwright_left_out_is_undefined(play, site, tmp_path):
    site.files["/users"] = script(LIBRARY + """const users = (await done(indexedDB.open('shop'))).transaction('users');
                                               say(await show(await done(users.objectStore('users').getAll())))""")
    (tmp_path / "state.json").write_text(json.dumps(one_record({"key": 1}, site.url)))
    run = play("", storage_state="state.json", steps=[{"launch": site.url + "/users"}])
    assert run.logs == ["(Array number:0 undefined:undefined)"]


@pytest.mark.parametrize("state, message", [
    ({"credentials": [{"id": "a"}]}, "credentials is not something that Retake can load"),
    ({"origins": [{"origin": "https://a.test", "sessionStorage": [{}]}]}, "origins[0].sessionStorage is not"),
    ({"origins": [{"origin": "a.test"}]}, "origins[0].origin must be an origin"),
    ({"origins": [{"origin": "https://a.test", "indexedDB": [{"name": "a"}]}]}, 'indexedDB[0] needs "version"'),
    ({"cookies": [{"name": "a", "domain": "a.test", "sameSite": "sometimes"}]}, "cookies[0].sameSite must be"),
    ({"cookies": [{"name": "a", "domain": "a.test", "partitionKey": {}}]}, "cookies[0].partitionKey must be a string"),
    ({"cookies": [{"name": "a", "domain": "a.test", "partitionKey": "https://b.test"}]}, 'refuses the cookie "a"'),
    ([], "the file must be an object"),
    ({"cookies": [{"expires": float("nan")}]}, "malformed JSON on line 1"),
    (one_record({"value": 1, "valueEncoded": 1}), "stores[0].records[0] has more than one"),
    (one_record({"key": 1, "valueEncoded": {"h": 0}}), 'store "users": record 1: unknown encoding "h"'),
    (one_record({"value": 1}), 'IndexedDB of http://retake.localhost: database "shop": store "users": record 1: '),
    (one_record({"key": 1, "value": 1}, indexes=[{"name": "by", "keyPath": "1 2"}]), 'store "users": index "by": '),
    (one_record({}, records=[{"key": 1, "value": 1}] * 2), 'store "users": record 2: Key already exists'),
])
def test_what_cannot_be_honoured_is_named(retake, tmp_path, state, message):
    (tmp_path / "state.json").write_text(json.dumps(state))
    (tmp_path / "flow.yaml").write_text("serve: .\nstorage_state: state.json\nsteps: [launch: /state.json]")
    assert message in retake("record", "flow.yaml", "-o", "run.retake", status=2).stderr
