// Sources, coverage and cases in IndexedDB, where they outlast a reload.
import { type UseStore, createStore, del, get, keys, set } from "idb-keyval";

const VERSION = 1;

interface Stored {
  version: number;
  files: [path: string, file: File][];
}

let opened: UseStore | undefined;
const store = (): UseStore => (opened ??= createStore("fixpick", "files"));

export const fileStore = {
  /** Empty if nothing is stored under the id, or a newer release stored it. */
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
