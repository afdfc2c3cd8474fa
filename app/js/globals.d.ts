/** The module that wasm-bindgen generates. scripts/bundle.mjs supplies it. */
declare module "fixpick-wasm" {
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<{ memory: WebAssembly.Memory }>;
  export function initSync(options: { module: WebAssembly.Module }): { memory: WebAssembly.Memory };
}

/** The source text of worker.ts after bundling. */
declare const WORKER_SCRIPT: string;

/** Starts the page. page.ts defines it, and boot.ts calls it. */
declare function startPage(module: WebAssembly.Module): Promise<void>;
