import { styleSheet } from './dom.js';

export const cardSheet = styleSheet(`
:host { display: block; container-type: inline-size; }
:host([hidden]) { display: none; }
.card { display: grid; grid-template-columns: minmax(0, 1fr); overflow: hidden; border: 1px solid var(--border); border-radius: var(--radius); background: var(--background); }
.card:focus-visible { outline-offset: 1px; }

header.row { height: 48px; padding: 0 14px; gap: 10px; }
.verb { flex: none; font-size: 14px; font-weight: 600; }
header code { font-size: 12.5px; }
.address { height: 30px; margin: 0 14px 10px; padding: 0 12px 0 10px; border-radius: 15px; background: var(--surface); box-shadow: inset 0 0 0 1px var(--border); }
.address .icon { scale: .85; color: var(--muted); }
.url { flex: 1; color: var(--muted); user-select: all; }
.url b { color: var(--text); font-weight: 500; }
.title { max-width: 30%; color: var(--muted); font-size: 12px; }

.view { display: flex; flex-direction: column; min-width: 0; border-top: 1px solid var(--border); }
.stage {
  position: relative; display: grid; flex: 1 1 auto; place-items: center; container-type: size; overflow: hidden;
  width: 100%; aspect-ratio: var(--viewport-ratio); min-height: 160px; max-height: var(--retake-stage-height, 70vh);
  background: var(--stage);
}
.card:not(.uneven) .view {
  box-sizing: content-box; width: 100%; aspect-ratio: var(--first-ratio); overflow: hidden;
  min-height: 160px; max-height: var(--retake-stage-height, 70vh);
}
.card:not(.uneven) .stage { flex-basis: 0; aspect-ratio: auto; min-height: 0; }
.notices { flex: none; max-height: 50%; overflow: auto; }
.screen { position: relative; width: min(100cqw, 100cqh * var(--ratio), var(--width)); aspect-ratio: var(--ratio); }
.screen img { position: absolute; width: 100%; height: 100%; }
.tall { align-items: start; overflow-y: auto; }
.tall .screen { width: min(100cqw, var(--width)); }
.faint .screen { opacity: .3; filter: grayscale(1); }
.caption { position: absolute; padding: 6px 14px; border: 1px solid var(--border); border-radius: 99px; background: var(--background); }

.cursor {
  position: absolute; width: 14px; height: 14px; translate: -50% -50%; border: 2px solid #fff; border-radius: 50%;
  background: var(--cursor); box-shadow: 0 0 0 5px color-mix(in srgb, var(--cursor) 28%, transparent), 0 1px 4px #0006;
  transition: left .35s cubic-bezier(.3, 0, .2, 1), top .35s cubic-bezier(.3, 0, .2, 1); pointer-events: none;
}
.ripple { position: absolute; inset: -18px; border: 2px solid var(--cursor); border-radius: 50%; opacity: 0; }
@media (prefers-reduced-motion: no-preference) { .ripple { animation: ripple .5s .3s ease-out; } }
@keyframes ripple { from { scale: .25; opacity: 1; } }

nav.row { padding: 10px 14px 0; border-top: 1px solid var(--border); gap: 6px; }
.position { flex: none; margin: 0 6px; font-weight: 600; font-variant-numeric: tabular-nums; }
.scrubber { position: relative; display: flex; flex: 1; min-width: 40px; margin: 0 6px; }
.scrubber input { width: 100%; height: 28px; margin: 0; appearance: none; background: none; border-radius: 7px; cursor: pointer; }
.scrubber ::-webkit-slider-runnable-track { height: 4px; border-radius: 2px; background: var(--track); }
.scrubber ::-moz-range-track { height: 4px; border-radius: 2px; background: var(--track); }
.scrubber ::-webkit-slider-thumb { appearance: none; width: 14px; height: 14px; margin-top: -5px; border-radius: 50%; background: var(--accent); }
.scrubber ::-moz-range-thumb { width: 14px; height: 14px; border: 0; border-radius: 50%; background: var(--accent); }
.scrubber input { --track: linear-gradient(90deg, var(--accent) var(--progress), var(--border) 0); }
.marks { position: absolute; inset: 0 7px auto; pointer-events: none; }
.marks i { position: absolute; width: 4px; height: 4px; translate: -50% 1px; border-radius: 2px; background: var(--tone); }

.filmstrip { padding: 10px 6px 6px 14px; overflow: auto hidden; outline: 0; user-select: none; }
.track { position: relative; height: 84px; }
.thumbnail { position: absolute; width: 96px; color: var(--muted); font-size: 11px; cursor: pointer; }
.thumbnail > div {
  display: grid; place-items: center; height: 64px; margin-bottom: 4px; overflow: hidden;
  border-radius: 6px; background: var(--surface); box-shadow: 0 0 0 1px var(--border);
}
.thumbnail img { width: 96px; height: 64px; object-fit: cover; object-position: top; }
.thumbnail b { font-weight: 600; }
.thumbnail:hover > div { box-shadow: 0 0 0 1px var(--muted); }
.thumbnail.current { color: var(--text); }
.thumbnail.current > div { box-shadow: 0 0 0 2px var(--accent); }
.thumbnail:is(.bad, .warn)::after {
  content: ""; position: absolute; top: -5px; right: -5px; width: 9px; height: 9px;
  border: 2px solid var(--background); border-radius: 50%; background: var(--tone);
}

@container (width < 640px) { .title, .address .figure { display: none; } }
`);
