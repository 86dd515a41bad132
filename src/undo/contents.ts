import {
  chmodSync,
  closeSync,
  constants,
  copyFileSync,
  ftruncateSync,
  openSync,
  readSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { Problem } from "../text/problem.ts";
import { onDisk } from "./file-names.ts";
import { cloneFile, PACK_FILE } from "./format.ts";
import type { Content } from "./manifest.ts";
import type { FoundFile, Miss } from "./survey.ts";

const CHUNK_BYTES = 1024 * 1024;
/** Below this, making a file of its own costs more than copying the bytes. */
const CLONE_FROM_BYTES = 128 * 1024;
/** The file may have become a symlink or a FIFO since it was looked at. */
const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
const DAMAGED = "its saved content is damaged";

/** Up to `size` bytes of a file, in chunks that are full except for the last. */
export function* chunksOf(path: string, size: number, offset = 0): Generator<Buffer> {
  const file = openSync(onDisk(path), READ_FLAGS);
  try {
    for (let done = 0; done < size; done += CHUNK_BYTES) {
      const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - done));
      for (let filled = 0; filled < chunk.length; ) {
        const read = readSync(file, chunk, filled, chunk.length - filled, offset + done + filled);
        if (read === 0) return yield chunk.subarray(0, filled);
        filled += read;
      }
      yield chunk;
    }
  } finally {
    closeSync(file);
  }
}

/** Saved content, in chunks. After the last one it throws if they were not what was saved. */
export function* savedChunks(folder: string, content: Content): Generator<Buffer> {
  const chunks =
    "clone" in content
      ? chunksOf(join(folder, cloneFile(content.clone)), content.size)
      : chunksOf(join(folder, PACK_FILE), content.size, content.offset);
  let [size, crc32] = [0, 0];
  for (const chunk of chunks) {
    size += chunk.length;
    crc32 = Bun.hash.crc32(chunk, crc32);
    yield chunk;
  }
  if (size !== content.size || ("crc32" in content && crc32 !== content.crc32)) {
    throw new Problem(DAMAGED);
  }
}

export function savedBytes(folder: string, content: Content): Buffer {
  return Buffer.concat([...savedChunks(folder, content)]);
}

/** Makes `path`, which must not exist, with the saved content. A clone goes back as one, so it needs no free space. */
export function writeSaved(folder: string, content: Content, path: string): void {
  if ("clone" in content) {
    const source = join(folder, cloneFile(content.clone));
    if (statSync(source).size !== content.size) throw new Problem(DAMAGED);
    copyFileSync(source, onDisk(path), constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
    return;
  }
  const file = openSync(onDisk(path), "wx", 0o600);
  try {
    for (const chunk of savedChunks(folder, content)) writeFileSync(file, chunk);
  } finally {
    closeSync(file);
  }
}

/** Writes contents into a copy's folder. A fault of the source is a miss; a fault of the store is thrown. */
export function openPack(folder: string, deadline: number) {
  const pack = openSync(join(folder, PACK_FILE), "ax", 0o600);
  let end = 0;
  let clones = 0;

  function append(chunks: Iterator<Buffer>): Content | Miss["cause"] {
    const content = { size: 0, offset: end, crc32: 0 };
    // A part of a file cannot be restored, so it must not take up room.
    const giveUp = (cause: Miss["cause"]) => {
      end = content.offset;
      ftruncateSync(pack, end);
      return cause;
    };
    for (;;) {
      let next: IteratorResult<Buffer>;
      try {
        next = chunks.next();
      } catch {
        return giveUp("unreadable");
      }
      if (next.done) return content;
      if (performance.now() >= deadline) return giveUp("time");
      writeFileSync(pack, next.value);
      end += next.value.length;
      content.size += next.value.length;
      content.crc32 = Bun.hash.crc32(next.value, content.crc32);
    }
  }

  function clone(path: string): Content | undefined {
    const target = join(folder, cloneFile(clones));
    try {
      copyFileSync(onDisk(path), target, constants.COPYFILE_FICLONE_FORCE);
    } catch {
      return undefined;
    }
    chmodSync(target, 0o600);
    return { size: statSync(target).size, clone: clones++ };
  }

  return {
    addBytes: (bytes: Buffer) => append([bytes].values()),
    addFile({ path, stats }: FoundFile): Content | Miss["cause"] {
      if (performance.now() >= deadline) return "time";
      const chunks = chunksOf(path, stats.size);
      try {
        return (stats.size >= CLONE_FROM_BYTES && clone(path)) || append(chunks);
      } finally {
        chunks.return(undefined);
      }
    },
    close: () => closeSync(pack),
  };
}
