"""Kinds of race. In each page, MENDED is true or false. Each has the sentence of its one finding, and its steps."""

PRELUDE = """<h1>Shop</h1><p id=out></p>
<script>const get = (what, options) => fetch('/api/echo?text=' + what, options).then(reply => reply.text())</script>"""


def click(text):
    return {"click": {"role": "button", "name": text}}


def fill(value):
    return {"fill": {"selector": "input", "value": value}}


SEARCH = """<input aria-label=Search><script>let last; oninput = async ({target}) => {
    const mine = last = target.value, found = await get(mine); if (!MENDED || mine == last) out.textContent = found }
    </script>"""
TWO = "<button>Open</button><button>Paid</button>"

RACES = {
    "search": (SEARCH, 'GET /api/echo?text=fig (step 2) arrived after GET /api/echo?text=fern (step 4): '
                       'the page shows "fig", not "fern"', fill("fig"), {"expect": {"text": "fig"}}, fill("fern")),
    "keys": (SEARCH, 'GET /api/echo?text=f (step 3) arrived after GET /api/echo?text=fig (step 3): '
                     'the page shows "f", not "fig"', {"click": {"selector": "input"}}, {"type": "fig"}),
    "request_object": (TWO + """<script>let request; onclick = ({target}) => {
        if (MENDED) request?.abort(); const mine = request = new XMLHttpRequest;
        mine.onload = () => out.textContent = mine.responseText + ' orders';
        mine.open('GET', '/api/echo?text=' + target.textContent); mine.send() }</script>""",
                       'shows "Open orders", not "Paid orders"', click("Open"), click("Paid")),
    "disabled": (TWO + """<script>onclick = async ({target}) => {
        const all = [...document.querySelectorAll('button')]; all.forEach(each => each.disabled = MENDED);
        out.textContent = await get(target.textContent); all.forEach(each => each.disabled = false) }</script>""",
                 'shows "Open", not "Paid"', click("Open"), click("Paid")),
    "ignored": (TWO + """<script>let busy; onclick = async ({target}) => { if (busy) return; busy = MENDED;
        out.textContent = await get(target.textContent); busy = false }</script>""",
                'shows "Open", not "Paid"', click("Open"), click("Paid")),
    "order_at_load": ("""<script>let user; const known = get('user').then(text => user = text);
        get('cart').then(async cart => { if (MENDED) await known; out.textContent = cart + user.length })</script>""",
                      "text=user (step 1) arrived after GET /api/echo?text=cart (step 1): the page throws TypeError"),
    "scripts": ("""<script>for (const src of ['/library.js', '/plugin.js'])
        document.head.append(Object.assign(document.createElement('script'), {src, async: !MENDED}))</script>""",
                "GET /library.js (step 1) arrived after GET /plugin.js (step 1): the page throws ReferenceError"),
    "arrival_order": ("""<ul id=list></ul><script>for (const name of ['Ada', 'Alan']) {
        const item = document.createElement('li'); if (MENDED) list.append(item);
        get(name).then(text => { item.append(text); item.isConnected || list.append(item) }) }</script>""",
                      'the list shows "Alan" before "Ada"'),
    "typed_over": ("""<input aria-label=Name><script>let typed; oninput = () => typed = true;
        get('Ada').then(name => MENDED && typed || (document.querySelector('input').value = name))</script>""",
                   'arrived after fill input with "Grace" (step 2): the textbox "Name" shows "Ada", not "Grace"',
                   fill("Grace")),
    "cleared": ("""<button>Load</button><button>Clear</button><script>let wanted; onclick = async ({target}) => {
        wanted = target.textContent == 'Load'; out.textContent = wanted ? 'One moment' : '';
        if (wanted) get('Results').then(text => MENDED && !wanted || (out.textContent = text)) }</script>""",
                'the page shows "Results", which it should not', click("Load"), click("Clear")),
    "saves": ("""<button>Add</button><script>let count = 0; onclick = async () => { const mine = ++count;
        const saved = await (await fetch('/api/echo', {method: 'POST', body: mine})).text();
        if (!MENDED || mine == count) out.textContent = `${saved} in the cart` }</script>""",
              'POST /api/echo (step 2) arrived after POST /api/echo (step 3): the page shows "1 in the cart", not',
              click("Add"), click("Add")),
    "react_effect": ("<script src=/frameworks.js></script><script>mount('Profile', MENDED)</script>",
                     'the heading shows "About Ada", not "About Alan"', click("Ada"), click("Alan")),
    "react_closure": ("<script src=/frameworks.js></script><script>mount('Basket', MENDED)</script>",
                      'the list lacks "One Fig"', click("Fern"), click("Fig")),
    "vue_watcher": ("<script src=/frameworks.js></script><script>mount('pager', MENDED)</script>",
                    'the status shows "Rows of page 1", not "Rows of page 2"', click("Next"), click("Next")),
}

FAULTS = {
    "throws": ("""<script>fetch('/api/echo?text=[1]').then(reply => reply.json()).then(list => out.append(list))
        .catch(error => { if (!MENDED) throw error; out.append('Try later') })</script>""",
               "was answered with a 500: the page throws SyntaxError"),
    "keeps_loading": ("""<script>out.textContent = 'Loading…'; get('Ada')
        .then(text => out.textContent = text, () => MENDED && (out.textContent = 'Error loading'))</script>""",
                      "lost its connection: the page still shows that it is loading (paragraph: Loading…)"),
    "goes_blank": ("<script>get('Ada').catch(() => document.body.textContent = MENDED ? 'Try later' : '')</script>",
                   "lost its connection: the page is blank"),
}

# Its texts vary with the time, with chance and with the order, and it has no bug.
HARMLESS = TWO + """<p id=took></p><p id=lucky></p><script>onclick = async ({target}) => {
    const began = performance.now(), name = await get(target.textContent);
    took.textContent = `Took ${performance.now() - began} ms, at ${new Date().toISOString()}`;
    lucky.textContent = Math.random().toString(36).replace(/[\\d.]/g, '');
    const toast = document.body.appendChild(document.createElement('p')); toast.append('Loaded ' + name);
    setTimeout(() => toast.remove(), 4000) }</script>"""
