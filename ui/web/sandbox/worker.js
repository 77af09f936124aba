// Runs glue.wasm in a Worker. The server puts Go's wasm_exec.js in front of it.

/** The most memory that the Worker may hold, in bytes. */
const ceiling = Number("{{ceiling}}");

/**
 * Tells the frame why this Worker is of no more use. The frame terminates it.
 * @param {unknown} cause
 */
function die(cause, outOfMemory = false) {
  postMessage({ type: "ended", cause: String(cause), outOfMemory });
}

/** @param {WebAssembly.Module} module */
async function start(module) {
  const go = new Go();
  const imports = go.importObject.gojs;
  const resetView = imports["runtime.resetMemoryDataView"];
  // Go calls this each time its memory has grown, before it uses the new part.
  imports["runtime.resetMemoryDataView"] = (stack) => {
    resetView(stack);
    if (go.mem.byteLength > ceiling) {
      die("it ran out of memory", true);
      throw new RangeError("past the memory ceiling");
    }
    // WebAssembly memory never shrinks, so a later run would start short of room.
    if (go.mem.byteLength > ceiling / 2) postMessage({ type: "grown" });
  };
  globalThis.vaudeSend = (text) => postMessage({ type: "message", text });
  await go.run(await WebAssembly.instantiate(module, go.importObject));
  die("its Go runtime stopped");
}

onmessage = ({ data }) => {
  if (data instanceof WebAssembly.Module) {
    start(data).catch(die);
    return;
  }
  try {
    vaudeHandle(data);
    postMessage({ type: "idle" });
  } catch (error) {
    die(error);
  }
};
