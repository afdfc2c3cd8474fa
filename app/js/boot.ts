// The only script in the page that is not compressed. It decompresses the main script and the wasm, and starts them.
import { XzReadableStream } from "xz-decompress";

function unpacked(id: string, type: string): Response {
  const holder = document.getElementById(id);
  const text = atob(holder?.textContent ?? "");
  holder?.remove();
  const packed = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
  return new Response(new XzReadableStream(new Blob([packed]).stream()), { headers: { "content-type": type } });
}

async function boot(): Promise<void> {
  const compiling = WebAssembly.compileStreaming(unpacked("wasm", "application/wasm"));
  // The Content Security Policy lists this script's hash, so the browser allows it to run.
  const script = document.createElement("script");
  script.textContent = await unpacked("script", "text/javascript").text();
  document.head.append(script);
  await startPage(await compiling);
  document.getElementById("loading")?.remove();
}

boot().catch((error: unknown) => {
  const status = document.getElementById("loading");
  if (status) status.textContent = `Fixpick could not start (${String(error)}). Try a current browser.`;
});
