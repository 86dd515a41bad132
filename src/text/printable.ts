// Control characters, and the invisible ones that reorder or hide the text around them.
const UNPRINTABLE = /[\p{Cc}\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

function spell(character: string): string {
  if (character === "\n") return "\\n";
  const code = character.charCodeAt(0);
  return code < 256 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u${code.toString(16)}`;
}

/** Somebody else's text, made harmless for a terminal. Line breaks and tabs stay. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) =>
    character === "\n" || character === "\t" ? character : spell(character),
  );
}

/** The same on one line, cut with an ellipsis past `width` characters. */
export function oneLine(text: string, width = Number.POSITIVE_INFINITY): string {
  const shown = text.length > width ? `${text.slice(0, width - 1).toWellFormed()}…` : text;
  return shown.replace(UNPRINTABLE, (character) => (character === "\t" ? " " : spell(character)));
}

/** JSON leaves some control characters as they are. Escaped, they parse to the same text and harm no terminal. */
export function printableJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(UNPRINTABLE, (character) =>
    character === "\n" ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
