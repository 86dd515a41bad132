import { VF } from "./sandbox.ts";

/** Runs the binary on a pseudo-terminal and types `answer` once `question` appears. Gives all that it printed. */
export async function atTerminal(box, args, { question, answer, cwd = box.project } = {}) {
  const decoder = new TextDecoder();
  const closed = Promise.withResolvers();
  let screen = "";
  let answered = false;
  const child = Bun.spawn([VF, ...args], {
    cwd,
    env: { ...box.env, TERM: "xterm" },
    terminal: {
      cols: 200,
      data(terminal, bytes) {
        screen += decoder.decode(bytes, { stream: true });
        if (answered || !question || !screen.includes(question)) return;
        answered = true;
        terminal.write(answer);
      },
      exit: closed.resolve,
    },
  });
  const [code] = await Promise.all([child.exited, closed.promise]);
  child.terminal.close();
  return { code, screen };
}
