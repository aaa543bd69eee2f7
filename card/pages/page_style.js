import { styleSheet } from '../dom.js';

export const pageSheet = styleSheet(`
body { max-width: 1440px; margin: 0 auto; padding: 0 24px 24px; background: light-dark(#f3f4f7, #101115); }
a { color: inherit; text-decoration: none; }
main { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; }
main > retake-card { --retake-stage-height: max(280px, 100vh - 312px); }
main > .notice, .run .notice, .column > .notice { border-radius: 8px; }

.masthead { flex-wrap: wrap; min-height: 56px; padding: 8px 2px; gap: 4px 10px; }
.brand { gap: 7px; font-size: 15px; font-weight: 700; letter-spacing: -.01em; }
.brand .icon { width: 22px; height: 22px; padding: 4px; border-radius: 7px; background: var(--cursor); color: #fff; stroke-width: 2.2; }
.masthead h1 { flex: 1 1 120px; padding-left: 10px; border-left: 1px solid var(--border); font-size: 14px; font-weight: 500; }
.facts { flex-wrap: wrap; gap: 4px 10px; }

.panel { border: 1px solid var(--border); border-radius: var(--radius); background: var(--background); }
.empty { padding: 56px 24px; color: var(--muted); text-align: center; }

.sessions { overflow: hidden; }
.sessions li + li { border-top: 1px solid var(--border); }
.session { gap: 14px; padding: 10px 14px; }
.session:hover { background: var(--surface); }
.session .grow { display: grid; }
.session > * { pointer-events: none; }
.session strong { font-size: 14px; font-weight: 600; }
.session .preview {
  flex: none; width: 96px; height: 64px; border-radius: 6px; object-fit: cover; object-position: top;
  background: var(--surface); box-shadow: 0 0 0 1px var(--border);
}
.badge .spinner { display: inline-block; width: 10px; height: 10px; margin-right: 5px; vertical-align: -1px; }

.search { flex: auto; width: 220px; min-width: 0; height: 28px; padding: 0 10px; border: 1px solid var(--border); border-radius: 7px; background: var(--background); color: inherit; font: inherit; }
.run > summary { gap: 10px; padding: 10px 14px; border-radius: var(--radius); cursor: pointer; }
summary::-webkit-details-marker { display: none; }
.run > summary > .icon { color: var(--muted); transition: rotate .12s; }
.run[open] > summary > .icon { rotate: 90deg; }
.run h2 { flex: 0 1 auto; font-size: 14px; font-weight: 600; }
.review { display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; padding: 0 14px 14px; }
.review retake-card { --retake-radius: 8px; --retake-stage-height: max(280px, 58vh); }
.actions { flex-wrap: wrap; }
.column { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; }
.column:empty, .actions:empty, p.also:empty { display: none; }
.obstacle { position: sticky; top: 0; z-index: 1; margin-bottom: 12px; border-radius: 8px; background: var(--background); }
.also { color: var(--warn); }
.known { display: grid; gap: 2px; }
.lines { display: grid; gap: 2px; }

.group { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; padding: 10px 14px; }
.group > .top { flex-wrap: wrap; }
.group .heading { flex: 1 1 240px; gap: 10px; }
.group .heading h2 { font-size: 14px; font-weight: 600; }
.members > summary { gap: 4px; min-height: 28px; border-radius: 7px; color: var(--accent); cursor: pointer; }
.members[open] > summary { margin-bottom: 6px; }
.members[open] > summary > .icon { rotate: 90deg; }
.command { flex: 1 1 320px; padding-left: 10px; border-radius: 7px; background: var(--surface); box-shadow: inset 0 0 0 1px var(--border); }
.command code { user-select: all; }

@media (width < 640px) {
  body { padding: 0 8px 8px; }
  .review { padding: 0 6px 6px; }
  .group { padding: 10px 8px; }
  .facts, .group > .top > button, .actions > button { flex-grow: 1; }
  .search, .group > .top > button, .actions > button, .members > summary { height: 40px; }
  .run > summary { flex-wrap: wrap; gap: 2px 8px; padding: 10px 8px; }
  .run h2 { flex: 1 1 0; }
  .run .headline { order: 1; flex-basis: 100%; white-space: normal; overflow-wrap: anywhere; }
  .session > .figure, .run > summary .figure { display: none; }
}
`);
