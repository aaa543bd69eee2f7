import { styleSheet } from './dom.js';

export const inspectorSheet = styleSheet(`
.inspector { min-width: 0; }
.inspector > details { min-width: 0; border-top: 1px solid var(--border); }
.inspector > details > summary { height: 34px; padding: 0 14px 0 10px; gap: 4px; background: var(--surface); font-weight: 600; cursor: pointer; white-space: nowrap; }
.inspector summary::-webkit-details-marker { display: none; }
.inspector > details > summary > .icon { color: var(--muted); scale: .8; transition: rotate .12s; }
.inspector > details > summary .row { gap: 6px; font-weight: 400; }
.inspector [open] > summary > .icon { rotate: 90deg; }

.rows { max-height: 280px; overflow: auto; font-size: 12px; }
.rows > li { padding: 5px 14px; border-top: 1px solid color-mix(in srgb, var(--border) 60%, transparent); }

.log { display: flow-root; }
.log.info, .log.warn, .log.bad { color: var(--tone); }
.log.warn, .log.bad { background: color-mix(in srgb, var(--tone) 8%, transparent); box-shadow: inset 2px 0 var(--tone); }
.origin { float: right; max-width: 40%; margin-left: 10px; color: var(--muted); font-size: 11px; line-height: 18px; }
.stack { padding-left: 12px; font-size: 11px; opacity: .85; }
.event { display: flex; align-items: baseline; gap: 8px; }
.rows > .opens { padding: 0; }
.opens summary { padding: 5px 14px; cursor: pointer; }
.opens summary:hover, .opens [open] > summary { background: var(--surface); }
.rows:has(.opens [open]) { max-height: none; }
.exchange { display: grid; gap: 4px; padding: 6px 14px 10px; }
.exchange b { margin-top: 4px; font-weight: 600; }
.exchange pre, .page-outline { font-size: 11px; }
.exchange .body { max-height: 240px; padding: 6px 8px; overflow: auto; border-radius: 6px; background: var(--surface); }
.page-outline { width: max-content; padding-right: 14px; unicode-bidi: isolate; }
.status { flex: none; color: var(--tone); font-weight: 600; }

.rows > .timing { display: grid; gap: 8px; padding: 10px 14px; }
.bars { display: flex; gap: 1px; height: 8px; overflow: hidden; border-radius: 4px; background: var(--surface); }
.legend { display: grid; grid-template-columns: repeat(auto-fill, minmax(124px, 1fr)); gap: 2px 20px; }
.legend .row { gap: 6px; }
.legend i { flex: none; width: 8px; height: 8px; border-radius: 2px; }
.timing i { background: var(--part); }

/* With room, it stands beside a single picture, and in columns below a comparison. */
@container (width >= 900px) {
  .card { grid-template-columns: minmax(0, 1fr) clamp(300px, 31%, 420px); grid-auto-flow: dense; }
  .card > * { grid-column: 1 / -1; }
  .card:not(.comparing) .view { grid-column: 1; }
  .card:not(.comparing) .inspector { grid-column: 2; contain: size; overflow: auto; border-left: 1px solid var(--border); }
  .comparing .inspector { display: grid; grid-template-columns: 1.5fr 1fr 1.3fr 1.1fr; grid-auto-flow: column; grid-auto-columns: 1.1fr; }
  .comparing details + details { border-left: 1px solid var(--border); }
}
`);
