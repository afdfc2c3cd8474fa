/** What wasm-bindgen generates; scripts/bundle.mjs supplies it. */
declare module "fixpick-wasm" {
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<{ memory: WebAssembly.Memory }>;
  export function initSync(options: { module: WebAssembly.Module }): { memory: WebAssembly.Memory };
}

/** worker.ts, bundled. */
declare const WORKER_SCRIPT: string;

/** What page.ts leaves for boot.ts. */
declare function startPage(module: WebAssembly.Module): Promise<void>;
