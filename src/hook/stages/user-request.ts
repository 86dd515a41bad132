import { closeSync, openSync, readSync, statSync } from "node:fs";
import * as v from "valibot";
import { readNewestFirst } from "../../state/line-log-reader.ts";

// Hosts file much under the user's role that the user never wrote: tool results, reminders, summaries, and what one
// agent tells another. Each shape below admits only the rows that hold a person's own words.

const MOST_MESSAGES = 3;
const HEAD_BYTES = 2048;

const Content = v.pipe(
  v.union([v.string(), v.array(v.object({ type: v.optional(v.string()), text: v.optional(v.string()) }))]),
  v.transform((content) => (typeof content === "string" ? [{ text: content, type: "text" }] : content)),
  v.check((blocks) => blocks.every(({ type }) => type !== "tool_result")),
  v.transform((blocks) => blocks.flatMap(({ text }) => text ?? [])),
);
const No = v.optional(v.literal(false));

/** Gives the row's texts. Its `type` comes first, so that most rows fail at once. */
function row<E extends v.ObjectEntries>(
  entries: E,
  texts: (row: v.InferOutput<v.ObjectSchema<E, undefined>>) => string[],
) {
  return v.pipe(v.object(entries), v.transform(texts));
}

const USER_ROWS: Record<string, v.GenericSchema<unknown, string[]>[]> = {
  claude: [
    row(
      {
        type: v.literal("user"),
        isSidechain: No,
        isMeta: No,
        isCompactSummary: No,
        origin: v.optional(v.object({ kind: v.literal("human") })),
        promptSource: v.optional(v.pipe(v.string(), v.notValue("system"))),
        message: v.object({ content: Content }),
      },
      ({ message }) => message.content,
    ),
  ],
  codex: [
    row(
      {
        type: v.literal("event_msg"),
        payload: v.object({ item: v.object({ type: v.literal("UserMessage"), content: Content }) }),
      },
      ({ payload }) => payload.item.content,
    ),
    row(
      { type: v.literal("event_msg"), payload: v.object({ type: v.literal("user_message"), message: Content }) },
      ({ payload }) => payload.message,
    ),
  ],
  gemini: [
    // Where there is a `displayContent`, `content` also holds the files that the message mentions.
    row(
      { type: v.literal("user"), content: Content, displayContent: v.optional(Content) },
      ({ content, displayContent }) => displayContent ?? content,
    ),
  ],
};

/** Text that a host inserts opens with a tag of its own, such as `<session_context>`, or is a notice in brackets. */
const INSERTED = /^(?:<[a-z]+(?:[-_][a-z]+)+[\s>]|\[Request interrupted)/;

/** In a subagent's own transcript the "user" is another agent. Its first row says so. */
function isSubagents(path: string): boolean {
  const head = Buffer.alloc(HEAD_BYTES);
  const file = openSync(path, "r");
  try {
    const [firstRow = ""] = head.toString("utf8", 0, readSync(file, head)).split("\n");
    return /"(?:kind|source|thread_source)":\{?"subagent"/.test(firstRow);
  } finally {
    closeSync(file);
  }
}

function wordsIn(shapes: readonly v.GenericSchema<unknown, string[]>[], record: unknown): string {
  const texts = shapes.flatMap((shape) => {
    const { success, output } = v.safeParse(shape, record, { abortEarly: true });
    return success ? output : [];
  });
  return texts
    .map((text) => text.trim())
    .filter((text) => !INSERTED.test(text))
    .join("\n");
}

/**
 * The user's latest messages in a host's transcript, oldest first. None if the format is not known or the file cannot be
 * read. It reads from the end, and stops at `deadline` (on the clock of `performance.now()`) with what it has.
 */
export function readUserRequest(host: string, path: string | undefined, deadline: number): string[] {
  const shapes = USER_ROWS[host];
  const messages: string[] = [];
  try {
    if (!shapes || !path || !statSync(path).isFile() || isSubagents(path)) return [];
    for (const record of readNewestFirst({ path, maxBytes: 0, keep: 0 })) {
      const message = wordsIn(shapes, record);
      if (message && !messages.includes(message)) messages.unshift(message);
      if (messages.length === MOST_MESSAGES || performance.now() > deadline) break;
    }
    return messages;
  } catch {
    return [];
  }
}
