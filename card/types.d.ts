// The messages of proto/retake/v1 as JSON, with the fields named as there. A field at its default is absent.

export type Point = { x?: number; y?: number };
export type Size = { width?: number; height?: number };
export type Rect = Point & Size;
export interface Target {
  point?: Point;
  selector?: string;
  text?: string;
  role?: string;
  name?: string;
  test_id?: string;
  ref?: string;
  nth?: number;
  within?: Target;
  durable?: Target;
}

/** The fields of every kind of action that the card words. */
export interface Arguments {
  url?: string;
  target?: Target;
  from?: Target;
  to?: Target;
  position?: Point;
  viewport?: Size;
  text?: string;
  secret?: boolean;
  key?: string;
  button?: string;
  count?: number;
  modifiers?: string[];
  duration_ms?: number;
  distance?: number;
  delta_x?: number;
  delta_y?: number;
  files?: { name?: string }[];
  hidden?: boolean;
  full_page?: boolean;
  reason?: string;
  script?: string;
  search?: string;
  number?: number;
  close?: boolean;
  title?: string;
  download?: string;
  request?: string;
  has_text?: string;
  value?: string;
  json?: string;
  checked?: boolean;
  enabled?: boolean;
  focused?: boolean;
  attributes?: { name?: string; value?: string }[];
}

export type Action = Record<string, Arguments>;
export type StepStart = { index?: number; action?: Action };
export type LogEntry = { level?: string; source?: string; text?: string; url?: string; line?: number; stack?: string };

export interface RequestSummary {
  method?: string;
  url?: string;
  status?: number;
  failure?: string;
  resource_type?: string;
  body_size?: number;
  duration_ms?: number;
  number?: number;
}

export interface Step extends StepStart {
  url?: string;
  title?: string;
  viewport?: Size;
  pointer?: Point;
  screenshot?: Size & { mime_type?: string; data?: string; blob_id?: string; area?: Rect; premature?: boolean };
  element?: { selector?: string; text?: string };
  error?: { kind?: string; message?: string };
  outline?: string;
  result?: string;
  downloads?: { name?: string; size?: number; problem?: string }[];
  logs?: LogEntry[];
  dropped_logs?: number;
  events?: { kind?: string; text?: string }[];
  requests?: RequestSummary[];
  timing?: Record<string, number>;
}

export interface Header {
  created_at?: string;
  environment?: { browser?: string };
  settings?: { clock?: string };
  parent?: { name?: string; steps?: number };
}

export type End = { reason?: string };
export type TranscriptRecord = { header?: Header; step_start?: StepStart; step?: Step; end?: End };
export type Region = {
  kind?: string;
  box?: Rect;
  expected_box?: Rect;
  dx?: number;
  dy?: number;
  explanations?: string[];
};
export type Difference = { aspect?: string; summary?: string; missing?: string[]; unexpected?: string[] };

export interface StepResult {
  index?: number;
  name?: string;
  outcome?: string;
  differences?: Difference[];
  comparison?: { expected_size?: Size; actual_size?: Size; regions?: Region[] };
  step?: Step;
  expected_path?: string;
  actual_path?: string;
  difference_path?: string;
  within_noise?: string;
}

export interface RunResult {
  name?: string;
  outcome?: string;
  warnings?: string[];
  steps?: StepResult[];
  first_difference?: number;
  error?: string;
  approve_command?: string;
  replay_command?: string;
  skip_reason?: string;
  finding?: { sentence?: string };
  duration_ms?: number;
  flow?: { path?: string; tape_path?: string };
}

export type RunApproval = { name?: string; steps?: number[]; whole?: boolean; obstacle?: string };
export type Approvals = { runs?: RunApproval[]; obstacle?: string };
export type Results = { runs?: RunResult[]; duration_ms?: number };

export interface ActionLatency {
  action: string;
  p50_ms: number;
  p95_ms: number;
  p99_ms: number;
  mean: Record<string, number | undefined>;
  samples_ms: number[];
  baseline?: { p50_ms?: number; slower?: boolean };
}

export interface Benchmark {
  flow: string;
  service?: string;
  rounds: number;
  concurrency: number;
  steps_per_second: number;
  actions: ActionLatency[];
}

// The rest are the card's own.

/** One place on the filmstrip. Pictures are named by the ids that `pictureUrl` takes. */
export type Frame = { step: Step; verdict?: StepResult; seen?: string; approved?: boolean };

/** One reason why a run failed. Causes with one key are the same, but one of the kind "own" is never another run's. */
export type Cause = { kind: 'colour' | 'edit' | 'error' | 'new' | 'own'; key: string; text: string };

/** One half of a request. Its headers stand a line each, and its note says what `body` leaves out. */
export type HttpMessage = { headers: string; body: string; note: string };
export type RequestDetail = { sent: HttpMessage; received: HttpMessage };
/** Gives a request's detail by its number. */
export type RequestSource = (number: number) => Promise<RequestDetail | undefined>;

/** A picture's URL, or "" if there is none. */
export type PictureUrl = (id: string) => string;

/** One of the pictures in a comparison. */
export type Side = { caption: string; url: string; size?: Size; boxes: (Rect | undefined)[] };

export interface SessionSummary {
  name: string;
  state: string;
  steps: number;
  errors: number;
  url: string;
  title: string;
  picture: string;
  header: Header;
}

/** What report/page.h puts into a page. Each kind of page has some of it. */
export interface PageData {
  kind: 'transcript' | 'report' | 'live' | 'list' | 'bench';
  name: string;
  header: Header;
  steps: Step[];
  requests: Record<number, RequestDetail>;
  caveat: string;
  end?: End;
  seen?: Record<number, string>;
  results: Results;
  approvals: Approvals;
  fingerprint?: string;
  benchmark: Benchmark;
  pictures_beside?: boolean;
}
