import { consola } from "consola";
import { printable } from "../text/printable.ts";

const INTERRUPT = "\x03";
const END_OF_INPUT = "\x04";
const CLEAR_LINE = "\x15";

function edit(typed: string, key: string): string {
  if (key === "\x7f" || key === "\b") return typed.slice(0, -1);
  if (key === CLEAR_LINE) return "";
  return key === END_OF_INPUT ? typed : typed + key;
}

/** All of stdin, without a byte-order mark. */
export async function readStdin(): Promise<string> {
  return new TextDecoder().decode(await Bun.stdin.bytes());
}

/** Whether a person can both see a question and answer it. */
export function atTerminal(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY);
}

/** Asks a yes-or-no question at the terminal. Anything but a yes is a no. */
export async function confirm(question: string): Promise<boolean> {
  // A terminal that has not told its size, as under `script`, would get the question one letter to a line.
  process.stdout.columns ||= 80;
  return (await consola.prompt(printable(question), { type: "confirm", initial: false, cancel: "null" })) === true;
}

/** All of stdin from a pipe; at a terminal, a line that is not shown as it is typed. Undefined after Ctrl-C. */
export async function readHidden(prompt: string): Promise<string | undefined> {
  const { stdin, stderr } = process;
  if (!stdin.isTTY) return readStdin();
  stdin.setRawMode(true).setEncoding("utf8");
  stderr.write(prompt);
  try {
    let typed = "";
    for await (const keys of stdin.iterator({ destroyOnReturn: false })) {
      if (keys.includes(INTERRUPT)) return undefined;
      // A paste is taken whole, so that its second line reaches the caller and not the shell.
      typed = [...keys].reduce(edit, typed);
      if (/[\r\n]/.test(keys) || keys.includes(END_OF_INPUT)) break;
    }
    return typed;
  } finally {
    stdin.setRawMode(false).destroy();
    stderr.write("\n");
  }
}
