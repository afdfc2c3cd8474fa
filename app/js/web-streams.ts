// Replaces the Node module that xz-decompress imports. Browsers have `ReadableStream` built in.
export const { ReadableStream } = globalThis;
