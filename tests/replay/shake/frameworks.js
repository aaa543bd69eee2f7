// Pages with a race in React and in Vue. `mount` takes the page's name and whether it is mended.
import { createElement as e, useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { createApp, h, ref, watch } from 'vue';

const get = async (what) => (await fetch(`/api/echo?text=${what}`)).text();

function Profile({ mended }) {
  const [user, setUser] = useState('');
  const [shown, setShown] = useState('');
  useEffect(() => {
    let stale = false;
    if (user) get(`About ${user}`).then((text) => (mended && stale) || setShown(text));
    return () => (stale = true);
  }, [user, mended]);
  return [...['Ada', 'Alan'].map((name) => e('button', { key: name, onClick: () => setUser(name) }, name)), e('h2', { key: 0 }, shown)];
}

function Basket({ mended }) {
  const [items, setItems] = useState([]);
  const add = (item) => get(item).then((added) => setItems(mended ? (now) => [...now, added].sort() : [...items, added].sort()));
  return [...['Fern', 'Fig'].map((item) => e('button', { key: item, onClick: () => add(item) }, item)),
    e('ul', { key: 0 }, items.map((item) => e('li', { key: item }, `One ${item}`)))];
}

const pager = (mended) => ({
  setup() {
    const [page, rows] = [ref(0), ref('')];
    watch(page, async (wanted, _, onCleanup) => {
      let stale = false;
      onCleanup(() => (stale = true));
      const text = await get(`Rows of page ${wanted}`);
      if (!mended || !stale) rows.value = text;
    });
    return () => [h('button', { onClick: () => page.value++ }, 'Next'), h('p', { role: 'status' }, rows.value)];
  },
});

globalThis.mount = (name, mended) => {
  const root = document.body.appendChild(document.createElement('div'));
  if (name === 'pager') createApp(pager(mended)).mount(root);
  else createRoot(root).render(e({ Profile, Basket }[name], { mended }));
};
