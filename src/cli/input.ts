const INTERRUPT = "\x03";
const END_OF_INPUT = "\x04";
const CLEAR_LINE = "\x15";

function edit(typed: string, key: string): string {
  if (key === "\x7f" || key === "\b") return typed.slice(0, -1);
  if (key === CLEAR_LINE) return "";
  return key === END_OF_INPUT ? typed : typed + key;
}

/** All of stdin from a pipe; at a terminal, a line that is not shown as it is typed. Undefined after Ctrl-C. */
export async function readHidden(prompt: string): Promise<string | undefined> {
  const { stdin, stderr } = process;
  if (!stdin.isTTY) return Bun.stdin.text();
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
