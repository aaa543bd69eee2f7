import { styleSheet } from './dom.js';

/** The colours, which a host page may set as --retake-*, and the small parts that the card and the pages share. */
export const themeSheet = styleSheet(`
:host, :root {
  --background: var(--retake-background, light-dark(#fff, #16181d));
  --surface: var(--retake-surface, light-dark(#f6f7f9, #1d2027));
  --stage: var(--retake-stage, light-dark(#e9ebf0, #0c0d11));
  --border: var(--retake-border, light-dark(#dfe2e8, #2d313b));
  --text: var(--retake-text, light-dark(#1a1d24, #e6e8ee));
  --muted: var(--retake-muted, light-dark(#5f6776, #989fae));
  --accent: var(--retake-accent, light-dark(#4353e0, #8b9bff));
  --bad: var(--retake-error, light-dark(#c9283e, #ff7d8b));
  --warn: var(--retake-warning, light-dark(#935f00, #ecb84e));
  --good: var(--retake-success, light-dark(#14784a, #55cf94));
  --cursor: var(--retake-cursor, #ff3d71);
  --radius: var(--retake-radius, 12px);
  --mono: var(--retake-mono-font, ui-monospace, "JetBrains Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace);
  color-scheme: light dark;
  color: var(--text);
  font: 13px/1.45 var(--retake-font, Inter, system-ui, "DejaVu Sans", sans-serif);
}
:host([theme="light"]) { color-scheme: light; }
:host([theme="dark"]) { color-scheme: dark; }

* { box-sizing: border-box; scrollbar-width: thin; scrollbar-color: var(--border) transparent; }
[hidden] { display: none !important; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
ol, ul, figure, p, pre, h1, h2 { margin: 0; padding: 0; list-style: none; }
code, pre, .mono { font: 12px/1.5 var(--mono); font-variant-ligatures: none; }

.icon {
  flex: none; width: 16px; height: 16px;
  fill: none; stroke: currentColor; stroke-width: 1.5; stroke-linecap: round; stroke-linejoin: round;
}
.muted { color: var(--muted); }
.row { display: flex; align-items: center; gap: 8px; min-width: 0; }
.grow { flex: 1; min-width: 0; }
.clip { min-width: 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; unicode-bidi: isolate; }
.wrap { min-width: 0; white-space: pre-wrap; overflow-wrap: anywhere; unicode-bidi: isolate; }
.figure { flex: none; color: var(--muted); font-size: 12px; font-variant-numeric: tabular-nums; white-space: nowrap; }

.bad { --tone: var(--bad); }
.warn { --tone: var(--warn); }
.good { --tone: var(--good); }
.info { --tone: var(--accent); }
.queue { --part: #98a2b3; }
.input { --part: #f2a93b; }
.network { --part: #2bb3c0; }
.page { --part: #6c7bf5; }
.capture { --part: #d46be3; }
.write { --part: #4cbf7f; }
.reply { --part: #e8756a; }
.badge, .tile, .notice {
  color: var(--tone, var(--muted));
  background: color-mix(in srgb, var(--tone, var(--muted)) 12%, transparent);
}
.badge { flex: none; padding: 1px 8px; border-radius: 99px; font-size: 11.5px; font-weight: 600; white-space: nowrap; }
.tile { display: grid; flex: none; place-items: center; width: 28px; height: 28px; border-radius: 8px; }
.notice { display: flex; gap: 8px; padding: 8px 14px; }
.notice .icon { margin-top: 1px; }
.swatch { display: inline-block; width: 10px; height: 10px; margin-right: 4px; border-radius: 3px; box-shadow: 0 0 0 1px var(--border); }

button, .button {
  display: inline-flex; flex: none; align-items: center; justify-content: center; gap: 6px;
  min-width: 28px; height: 28px; padding: 0 10px;
  border: 1px solid var(--border); border-radius: 7px;
  background: var(--background); color: inherit; font: inherit; text-decoration: none; cursor: pointer;
}
button:hover, .button:hover { background: var(--surface); }
button:disabled, button[aria-disabled="true"] { opacity: .45; cursor: default; }
.square { padding: 0; }
button.primary { border-color: transparent; background: var(--accent); color: var(--background); font-weight: 600; }

.spinner {
  flex: none; width: 15px; height: 15px; border-radius: 50%;
  border: 2px solid color-mix(in srgb, currentColor 25%, transparent); border-top-color: currentColor;
  animation: spin .8s linear infinite;
}
@keyframes spin { to { rotate: 1turn; } }
@media (prefers-reduced-motion: reduce) {
  * { transition: none !important; }
  .spinner { animation-duration: 3s; }
}
`);
