// Stores sources, coverage and cases in IndexedDB, so that they survive a reload.
import { type UseStore, createStore, del, get, keys, set } from "idb-keyval";

const VERSION = 1;

interface Stored {
  version: number;
  files: [path: string, file: File][];
}

let opened: UseStore | undefined;
const store = (): UseStore => (opened ??= createStore("fixpick", "files"));

export const fileStore = {
  /** Loads the files stored under `id`. Empty if there are none, or they have another format version. */
  async load(id: string): Promise<Stored["files"]> {
    const stored = await get<Stored>(id, store());
    return stored?.version === VERSION ? stored.files : [];
  },

  async save(id: string, files: Stored["files"]): Promise<void> {
    await set(id, { version: VERSION, files } satisfies Stored, store());
  },

  async removeAllBut(ids: string[]): Promise<void> {
    const unused = (await keys<string>(store())).filter((id) => !ids.includes(id));
    await Promise.all(unused.map((id) => del(id, store())));
  },
};
