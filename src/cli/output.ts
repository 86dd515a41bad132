import { printable, printableJson } from "../text/printable.ts";

/** A result, on stdout. Control characters are made harmless, so anybody's text may be passed. */
export function print(text = ""): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${printableJson(value, 2)}\n`);
}

export function printJsonLine(value: unknown): void {
  process.stdout.write(`${printableJson(value)}\n`);
}

/** Rows as aligned columns; the last column is left ragged. */
export function printTable(rows: readonly (readonly string[])[]): void {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  for (const row of rows) {
    const cells = row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
    print(cells.join("  ").trimEnd());
  }
}

/** Progress or a notice, on stderr. */
export function inform(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function warn(text: string): void {
  inform(`vf: ${text}`);
}
