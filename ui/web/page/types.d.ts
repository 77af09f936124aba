// The server's answers, as far as the page reads them. The Go types are the reference.

type DocKind = "lua" | "luau" | "rules" | "state" | "world";

/** One editable text of an opened file. */
interface Piece {
  kind: DocKind;
  name: string;
  text: string;
  crlf?: boolean;
  /** Where an app keeps it, if it came out of a card, module or preset. */
  scope?: string;
  /** It is the whole file, so it can be saved back. */
  whole?: boolean;
}

interface Opened {
  pieces: Piece[];
  warnings: Warning[];
  version: string;
  scene?: OpenedScene;
}

interface OpenedScene {
  use: string[];
  steps: SceneStep[];
}

interface StudioEntry {
  path: string;
  stamp: string;
  version?: string;
}

interface Warning {
  message: string;
  line?: number;
}

interface Failure {
  kind: string;
  message: string;
  line?: number;
  stack?: { function: string; line: number }[];
}

interface DiffLine {
  op: "same" | "removed" | "added" | "gap";
  parts?: { text: string; changed?: boolean }[];
  hidden?: number;
}

interface Change {
  op: string;
  path: string;
  lines: DiffLine[];
}

interface PromptMessage {
  role: string;
  content: string;
}

interface ModelCall {
  model: string;
  messages: PromptMessage[];
}

interface Alert {
  kind: string;
  text: string;
}

interface LuaResult {
  ok: boolean;
  value: unknown;
  stopped: boolean;
  log: string[];
  alerts: Alert[];
  llm: ModelCall[];
  calls?: { name: string; args: string[]; result?: string; line?: number }[];
  moreCalls?: number;
  handlers: string[];
  functions?: string[];
  warnings: Warning[];
  changes?: Change[];
  nextState: string;
  error?: Failure;
}

interface Outcome {
  status: "applied" | "no-match" | "skipped" | "error";
  matches: number;
  reason: string;
  error: string;
  pattern?: string;
  flags?: string;
  caret?: number;
  nanos?: number;
}

interface RuleReport extends Outcome {
  name: string;
  row: number;
}

interface Span {
  start: number;
  end: number;
  text: string;
}

interface Match extends Span {
  groups?: (Span & { name?: string })[];
}

interface TraceStep extends Outcome {
  /** An index into the result's rules, or -1 for macros. */
  rule: number;
  phase: string;
  found?: Match[];
  further?: boolean;
  clipped?: boolean;
  before?: string;
  diff?: DiffLine[];
}

interface RegexResult {
  ok: boolean;
  output: string;
  html: string;
  rules: RuleReport[];
  trace?: TraceStep[];
  changes?: Change[];
  warnings: Warning[];
  error?: Failure;
}

interface AuditEntry {
  path: string;
  class: string;
  line?: number;
  module?: string;
  member?: string;
  value?: string;
  route?: string;
  rule?: string;
  times?: number;
}

type Audit = Record<"refusals" | "changed" | "created" | "calls" | "connections" | "callbacks" | "touched", AuditEntry[]> & { omitted?: number };

interface WorldResult {
  ok: boolean;
  value: unknown;
  log: string[];
  clock: number;
  audit?: Audit;
  warnings: Warning[];
  error?: Failure;
}

interface SceneStep {
  user?: string;
  reply?: string;
  reroll?: boolean;
  button?: string;
  trigger?: string;
  edit?: { text: string };
}

interface SceneOutcome {
  errors?: (Failure & { during: string; file?: string })[];
}

interface StepResult extends SceneOutcome {
  action: string;
  ok: boolean;
  sent: boolean;
  stopped: boolean;
  prompt: PromptMessage[];
  changes: Change[];
  log: string[];
  alerts: Alert[];
  llm: ModelCall[];
  warnings: Warning[];
}

interface SceneResult {
  steps: StepResult[];
  screen: SceneOutcome & { messages: { role: string }[]; warnings: Warning[] };
  html: string[];
  background: string;
  state: Record<"character" | "persona", { name: string }>;
  warnings: Warning[];
}
