// Lists the files of a drop or a file picker, including those inside folders.
/** A file with its path below the folder that was dropped. */
type Dropped = [path: string, file: File];

/** Adds a method that Chromium has, but TypeScript's DOM types do not declare. */
interface ItemWithHandle extends DataTransferItem {
  getAsFileSystemHandle?: () => Promise<FileSystemHandle | null>;
}

async function belowEntry(entry: FileSystemEntry): Promise<Dropped[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Dropped[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.filter((child) => !child.name.startsWith(".")).map(belowEntry))));
  }
}

async function belowHandle(handle: FileSystemHandle, path: string): Promise<Dropped[]> {
  if (handle instanceof FileSystemFileHandle) return [[path, await handle.getFile()]];
  const found: Promise<Dropped[]>[] = [];
  for await (const child of (handle as FileSystemDirectoryHandle).values()) {
    if (!child.name.startsWith(".")) found.push(belowHandle(child, `${path}/${child.name}`));
  }
  return (await Promise.all(found)).flat();
}

async function belowItem(item: ItemWithHandle): Promise<Dropped[]> {
  // Chromium cannot read entries in a page that was opened from disk, but it can read handles.
  const handle = location.protocol === "file:" ? item.getAsFileSystemHandle?.() : undefined;
  const entry = item.webkitGetAsEntry();
  const top = await handle;
  if (top) return belowHandle(top, top.name);
  return entry ? belowEntry(entry) : [];
}

/** Lists the files of a drop or a picker, descending into folders. Rejects if a folder cannot be read. */
export async function droppedFiles(source: DataTransfer | HTMLInputElement): Promise<Dropped[]> {
  const items = source instanceof DataTransfer ? Array.from(source.items).filter((item) => item.kind === "file") : [];
  if (items.some((item) => item.webkitGetAsEntry()?.isDirectory)) return (await Promise.all(items.map(belowItem))).flat();
  return Array.from(source.files ?? [], (file) => [file.webkitRelativePath || file.name, file]);
}
