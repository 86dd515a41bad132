/** `text` on one line, free of control characters, cut with an ellipsis past `width` characters. */
export function clip(text: string, width: number): string {
  const line = text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim();
  return line.length > width ? `${line.slice(0, width - 1).toWellFormed()}…` : line;
}

export function describeError(error: unknown): string {
  return clip(error instanceof Error ? error.message : String(error), 300);
}

/** A JSON object's fields. Anything else has none, so a reader can descend without checking each step. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Record<string, unknown>) : {};
}
