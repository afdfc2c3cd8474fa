// Exposes the JavaScript functions that the wasm module calls, and then starts that module.
import init from "fixpick-wasm";

import { droppedFiles } from "./dropped-files";
import { Editor } from "./editor";
import { fileStore } from "./file-store";
import { dropSecondClicks } from "./steady-clicks";
import { explainTerms } from "./terms";
import { observeWidth } from "./widths";

async function start(module: WebAssembly.Module): Promise<void> {
  // A worker made from a blob inherits the page's Content Security Policy; one from a URL would not.
  const workerUrl = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));
  const newWorker = (): Worker => {
    const worker = new Worker(workerUrl);
    worker.postMessage(module);
    return worker;
  };
  // Create the first worker early, so that it starts up while the page is drawn.
  const waiting = [newWorker()];
  const spawnWorker = (): Worker => waiting.pop() ?? newWorker();
  dropSecondClicks();
  explainTerms();
  Object.assign(globalThis, { fixpick: { Editor, droppedFiles, fileStore, observeWidth, spawnWorker } });
  // The benchmark reads the memory's size from here.
  Object.assign(globalThis, { wasmMemory: (await init({ module_or_path: module })).memory });
}

Object.assign(globalThis, { startPage: start });
