// The Web Worker's entry point. It runs the same wasm module as the page.
import { initSync } from "fixpick-wasm";

// The first message is the page's own compiled module. Starting it replaces this handler.
self.onmessage = (event: MessageEvent<WebAssembly.Module>) => {
  // The benchmark reads the memory's size from here.
  Object.assign(self, { wasmMemory: initSync({ module: event.data }).memory });
};
