import { Problem } from "../text/problem.ts";

const MAX_MIB = 16;
const MAX_BYTES = MAX_MIB * 1024 * 1024;
/** An oversized payload is read on for a moment: a host whose write fails may ignore the refusal. */
const DRAIN_MS = 500;

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN = 0x7b;
const CLOSE = 0x7d;
/** White space, and the bytes of a UTF-8 byte-order mark. */
const LEADING = [0x20, 0x09, 0x0a, 0x0d, 0xef, 0xbb, 0xbf];

/** Fed the chunks of a JSON object in turn, gives the offset just past its closing brace once that has come. */
function endFinder(): (chunk: Uint8Array) => number | undefined {
  let depth = 0;
  let inString = false;
  let escaped = false;
  return (chunk) => {
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index] as number;
      if (escaped) escaped = false;
      else if (inString) {
        if (byte === BACKSLASH) escaped = true;
        else if (byte === QUOTE) inString = false;
      } else if (byte === OPEN) depth++;
      else if (depth === 0) {
        if (!LEADING.includes(byte)) throw new Problem("it is not a JSON object in UTF-8");
      } else if (byte === QUOTE) inString = true;
      else if (byte === CLOSE && --depth === 0) return index + 1;
    }
    return undefined;
  };
}

/**
 * The text of the first JSON object on `stream`, as soon as it is whole: hosts may leave the pipe open.
 * Empty if only white space came before the end or within `waitMs`; a Problem that names the cause if it is not whole.
 */
export async function readObjectText(stream: ReadableStream<Uint8Array>, waitMs: number): Promise<string> {
  const reader = stream.getReader();
  const findEnd = endFinder();
  const chunks: Uint8Array[] = [];
  let size = 0;
  let end: number | undefined;
  let expired = false;
  const expire = () => {
    expired = true;
    void reader.cancel();
  };
  let timer = setTimeout(expire, waitMs);
  try {
    while (end === undefined) {
      const { value: chunk } = await reader.read();
      if (!chunk) break;
      end = findEnd(chunk);
      if (size > MAX_BYTES) continue;
      chunks.push(chunk.subarray(0, end));
      size += end ?? chunk.length;
      if (size > MAX_BYTES) {
        clearTimeout(timer);
        timer = setTimeout(expire, DRAIN_MS);
      }
    }
  } finally {
    clearTimeout(timer);
  }
  if (size > MAX_BYTES) throw new Problem(`it is larger than ${MAX_MIB} MiB`);
  const text = Buffer.concat(chunks).toString().trim();
  if (end !== undefined || text === "") return text;
  throw new Problem(expired ? "its JSON was still unfinished when the wait for it ended" : "its JSON is cut short");
}
