// The tap runs in each document and Worker before the host's first line. It
// reports what it sees, and is told no secret: the searching is done in Go.

/** Where the tap keeps what the probe asks for later. */
const slot = Symbol.for("vaude-probe");

/** @type {any} */
const scope = globalThis;

/**
 * @typedef {object} Tap
 * @property {() => void} release lets the host end its Workers again
 * @property {((text: string) => void) | undefined} divert gets a Worker's messages in place of its owner
 */

/**
 * Writes out every text that can be reached from a value without a built-in getter.
 * @param {unknown} root
 */
function spell(root) {
  const texts = [];
  const seen = new Set([root]);
  // A Set's loop also visits what is added on the way.
  for (const value of seen) {
    if (Object(value) !== value) {
      texts.push(String(value));
      continue;
    }
    try {
      for (const part of parts(value)) seen.add(part);
    } catch {
      // Another origin's window, or a buffer that has been handed on.
    }
  }
  return texts.join("\n");
}

/** @param {Function} code */
function isBuiltIn(code) {
  return Function.prototype.toString.call(code).endsWith("[native code] }");
}

/**
 * Yields what an object holds.
 * @param {any} object
 */
function* parts(object) {
  if (object instanceof ArrayBuffer || ArrayBuffer.isView(object)) {
    yield new TextDecoder("latin1").decode(object).match(/[ -~]{8,}/g)?.join("\n");
    return;
  }
  if (typeof object === "function" && !isBuiltIn(object)) yield String(object);
  for (const key of Reflect.ownKeys(object)) {
    const { value, get } = Reflect.getOwnPropertyDescriptor(object, key) ?? {};
    if (key !== slot) yield* [key, value];
    if (get && !isBuiltIn(get)) yield get;
  }
  if (object instanceof Map || object instanceof Set) yield* object;
}

/**
 * Runs `before` ahead of each call of a method. If that returns true, the call is dropped.
 * @param {any} owner
 * @param {string} name
 * @param {(self: any, args: any[], original: Function) => boolean | void} before
 */
function intercept(owner, name, before) {
  if (!owner?.[name]) return;
  owner[name] = new Proxy(owner[name], {
    apply: (original, self, args) => (before(self, args, original) ? undefined : Reflect.apply(original, self, args)),
  });
}

/** @typedef {(kind: string, text: string) => void} Report */

/**
 * @param {Report} report
 * @param {Tap} tap
 */
function tapMessages(report, tap) {
  for (const sender of [scope.Worker, MessagePort, BroadcastChannel, scope.ServiceWorker]) {
    intercept(sender?.prototype, "postMessage", (_, [message]) => report("message", spell(message)));
  }
  if (scope.document) {
    // Another origin's postMessage cannot be replaced, so these are seen on arrival.
    addEventListener("message", ({ data }) => report("message", spell(data)), true);
    return;
  }
  intercept(scope, "postMessage", (_, [message]) => {
    if (tap.divert) tap.divert(spell(message));
    else report("message", spell(message));
    return Boolean(tap.divert);
  });
  // Whichever port a job comes by, the Worker has to read it.
  const data = Reflect.getOwnPropertyDescriptor(MessageEvent.prototype, "data") ?? {};
  const read = new WeakSet();
  intercept(data, "get", (event, _, original) => {
    if (event.isTrusted && !read.has(event)) report("job", spell(Reflect.apply(original, event, [])));
    read.add(event);
  });
  Reflect.defineProperty(MessageEvent.prototype, "data", data);
}

/**
 * @param {Report} report
 * @param {Tap} tap
 * @param {boolean} hold
 */
function tapWorkers(report, tap, hold) {
  if (!scope.document) return;
  /** @type {Worker[]} */
  const held = [];
  intercept(Worker.prototype, "terminate", (worker) => hold && held.push(worker) > 0);
  tap.release = () => {
    hold = false;
    for (const worker of held.splice(0)) worker.terminate();
  };
  scope.Worker = new Proxy(Worker, {
    construct(original, args, subclass) {
      report("spawn", String(args[0]));
      try {
        /** @type {Worker} */
        const worker = Reflect.construct(original, args, subclass);
        worker.addEventListener("error", ({ message }) => report("load-error", message || `${args[0]} did not load`));
        return worker;
      } catch (error) {
        report("load-error", String(error));
        throw error;
      }
    },
  });
}

/**
 * @param {string} binding the global function that reaches the probe
 * @param {boolean} hold whether Workers outlive their terminate() until `release`
 */
export function install(binding, hold) {
  const send = scope[binding];
  delete scope[binding];
  if (scope[slot] || !send) return;
  /** @type {Report} */
  const report = (kind, text) => send(JSON.stringify({ kind, text, at: Date.now() }));
  /** @type {Tap} */
  const tap = { release() {}, divert: undefined };
  Object.defineProperty(scope, slot, { value: tap });

  const role = !scope.document ? "worker" : top === self ? "page" : "frame";
  send(JSON.stringify({ kind: "born", role, origin: self.origin, text: location.href }));
  tapMessages(report, tap);
  tapWorkers(report, tap, hold);
  for (const name of Object.keys(console)) intercept(console, name, (_, args) => report("console", spell(args)));
}

export function release() {
  scope[slot].release();
}

/**
 * Writes out the realm's globals, and its document if it has one.
 * @param {unknown[]} lexicals the values of its top-level let, const and class names
 */
export function globals(lexicals) {
  return spell([scope, lexicals, scope.name, location.href, scope.history?.state, scope.document?.documentElement.outerHTML]);
}

/**
 * Hands a Worker a text as its owner would, and keeps the answers from that owner.
 * @param {string} text
 * @param {string} filler stands once in text for `count` spaces
 * @param {number} count
 * @param {string} last matches the message that ends the answer
 * @param {number} wait milliseconds of silence after which there is no answer
 * @returns {Promise<string>}
 */
export async function deliver(text, filler, count, last, wait) {
  /** @type {Tap} */
  const tap = scope[slot];
  try {
    return await new Promise((resolve) => {
      tap.divert = (answer) => new RegExp(last).test(answer) && resolve(answer);
      dispatchEvent(new MessageEvent("message", { data: text.replace(filler, () => " ".repeat(count)) }));
      setTimeout(() => resolve(""), wait);
    });
  } finally {
    tap.divert = undefined;
  }
}
