import { styleSheet } from './dom.js';

export const comparisonSheet = styleSheet(`
.comparison { --limit: var(--retake-stage-height, 70vh); background: var(--stage); }
.tools { display: flex; flex-wrap: wrap; align-items: center; gap: 8px 14px; padding: 10px 14px 0; }
.tools label { gap: 4px; font-size: 12px; cursor: pointer; accent-color: var(--accent); }
.choice { display: flex; padding: 2px; border: 1px solid var(--border); border-radius: 8px; background: var(--surface); }
.choice button { height: 24px; border: 0; border-radius: 6px; background: none; color: var(--muted); font-size: 12px; }
.choice [aria-pressed="true"] {
  background: light-dark(var(--background), var(--border)); color: var(--text); box-shadow: 0 1px 2px #0003;
}

.panes { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr); gap: 12px; padding: 10px 14px 14px; }
.panes figure { width: 100%; margin: 0 auto; max-width: min(var(--width), max(var(--limit) * var(--ratio), 560px)); }
.panes.zoomed figure { max-width: var(--width); }
figcaption { display: flex; justify-content: space-between; padding-bottom: 5px; font-size: 12px; font-weight: 600; }
figcaption .figure { margin-left: 4px; font-weight: 400; }
.window { max-height: var(--limit); overflow: auto; border-radius: 6px; box-shadow: 0 0 0 1px var(--border); }
.zoomed .window { aspect-ratio: var(--ratio); width: 100%; min-height: 120px; cursor: grab; }
.canvas { --split: 50%; position: relative; aspect-ratio: var(--ratio); overflow: hidden; user-select: none; }
.zoomed .canvas { width: var(--width); image-rendering: pixelated; }
.layer {
  position: absolute; inset: 0; container-type: inline-size;
  background: repeating-conic-gradient(var(--surface) 0 25%, var(--border) 0 50%) 0 0 / 16px 16px;
}
.layer img { position: absolute; width: 100%; height: 100%; object-fit: contain; object-position: 0 0; }
.layer p { position: absolute; inset: 0; display: grid; place-items: center; background: var(--surface); color: var(--muted); }

.outline { position: absolute; outline: 2px solid var(--cursor); outline-offset: 1px; border-radius: 1px; }
.outline b, .number {
  display: grid; flex: none; place-items: center; min-width: 16px; height: 16px; border-radius: 8px;
  background: var(--cursor); color: #fff; font-size: 10px; font-weight: 700; line-height: 1;
}
.outline b { position: absolute; top: -4px; left: max(-21px, var(--to-edge)); scale: .85; }
.comparison:has(.tools input:not(:checked)) .outline { display: none; }

.slider .layer + .layer { clip-path: inset(0 0 0 var(--split)); }
.slider input { position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; opacity: 0; cursor: ew-resize; }
.divider { position: absolute; inset: 0 auto 0 var(--split); width: 2px; translate: -1px; background: var(--accent); pointer-events: none; }
.divider::after {
  content: ""; position: absolute; top: calc(50% - 11px); left: -10px; width: 16px; height: 16px;
  border: 3px solid var(--accent); border-radius: 50%; background: #fff; box-shadow: 0 1px 4px #0005;
}
.slider input:focus-visible + .divider::after { outline: 2px solid var(--text); }

.blink .layer + .layer, .blink figcaption > :last-child { animation: blink 1.2s step-end infinite; }
.blink figcaption > :first-child { animation: blink 1.2s -.6s step-end infinite; }
@keyframes blink { 50% { opacity: 0; } }

.findings { max-height: 260px; overflow: auto; border-top: 1px solid var(--border); }
.findings > li + li { border-top: 1px solid var(--border); }
.finding { display: flex; align-items: baseline; gap: 10px; width: 100%; height: auto; padding: 7px 14px; text-align: left; }
button.finding { border: 0; border-radius: 0; user-select: text; }
.finding .number { align-self: start; margin-top: 1px; }
.finding strong { flex: none; min-width: 76px; font-weight: 600; }
.finding .grow { display: grid; }
.finding .line { padding: 1px 6px; color: var(--tone); background: color-mix(in srgb, var(--tone) 10%, transparent); }

@container (width < 640px) {
  .panes { grid-auto-flow: row; }
  .finding { flex-wrap: wrap; }
  .finding .grow { order: 1; flex-basis: 100%; }
}
`);
