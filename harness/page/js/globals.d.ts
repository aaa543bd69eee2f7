/** What harness/page/runtime.cc passes to the runtime. */
declare const config: {
  virtual: boolean;
  /** The page may reach nothing that Retake cannot see: in a replay, or under a list of allowed hosts. */
  confined: boolean;
  /** In a browser without a proxy, globs for the only hosts that a WebSocket may reach. */
  socketHosts?: string[] | null;
  /** Eight 32-bit words. */
  seed: number[];
  /** What the page's clock reads at tick 0, in milliseconds since 1970. */
  startTime: number;
  dateShift?: number;
  /** How far the page's clock is ahead of the wall clock, when the clock is real. */
  realOffset: number;
  /** The tab's number. */
  tab: number;
};

/** How a frame or a worker stands. Times are milliseconds from now. */
interface Probe {
  /** What it is in the middle of. */
  waitingFor?: string;
  /** How many things its loop has waited for. */
  waits: number;
  /** Its tab is about to close. */
  closing: boolean;
  /** Its loop has something to run at this tick. */
  due: boolean;
  /** Work that a step waits for has run since the last probe. */
  active: boolean;
  /** It has used a port, a broadcast or a lock since the last probe. */
  posted: boolean;
  hasWorkers: boolean;
  nextTimer?: number;
  /** The next timer that a step waits for. */
  awaitedTimer?: number;
  needsFrames?: boolean;
  animatingFor?: number;
  /** A video or audio has played on since its player last showed it. */
  laggingMedia: boolean;
  /** The browser's own Date.now(). */
  browserTime: number;
}
