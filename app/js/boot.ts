import init from "fixpick-wasm";
import { XzReadableStream } from "xz-decompress";

import { Editor } from "./editor";
import { droppedFiles } from "./dropped-files";
import { dropSecondClicks } from "./steady-clicks";

async function compile(): Promise<WebAssembly.Module> {
  const holder = document.getElementById("wasm");
  const text = atob(holder?.textContent ?? "");
  holder?.remove();
  const packed = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
  const unpacked = new XzReadableStream(new Blob([packed]).stream());
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

async function boot(): Promise<void> {
  const module = await compile();
  // A worker from a blob inherits the page's content policy; one from a URL would not.
  const workerUrl = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));
  const spawnWorker = (): Worker => {
    const worker = new Worker(workerUrl);
    worker.postMessage(module);
    return worker;
  };
  dropSecondClicks();
  Object.assign(globalThis, { fixpick: { Editor, droppedFiles, spawnWorker } });
  // The benchmark reads the memory's size from here.
  Object.assign(globalThis, { wasmMemory: (await init({ module_or_path: module })).memory });
  document.getElementById("loading")?.remove();
}

boot().catch((error: unknown) => {
  const status = document.getElementById("loading");
  if (status) status.textContent = `Fixpick could not start (${String(error)}). Try a current browser.`;
});
