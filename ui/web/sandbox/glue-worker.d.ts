// What wasm_exec.js and cmd/glue share with worker.js.

declare class Go {
  importObject: { gojs: { "runtime.resetMemoryDataView": (stack: number) => void } };
  mem: DataView;
  run(instance: WebAssembly.Instance): Promise<void>;
}

declare var vaudeSend: (text: string) => void;
declare function vaudeHandle(text: string): void;
