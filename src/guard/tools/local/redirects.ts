import { ANY_PROGRAM, type Command, type Effect, isKnown, tool, type Word } from "../kit.ts";
import { written } from "./shared.ts";

/** `sort f > f`: the shell empties the file before the program reads it, which nobody means. */
function feedsOnItself({ program, args, stdin, redirects }: Command, target: Word): boolean {
  const isFilter = (name: string) =>
    /^(?:cat|sed|awk|grep|sort|uniq|jq|yq|cut|tr|head|tail|iconv|envsubst)$/.test(name);
  const read = [{ program, args }, ...(stdin?.from ?? [])].flatMap((stage) =>
    isFilter(stage.program) ? stage.args : [],
  );
  const inputs = [...read, ...redirects.flatMap((each) => (each.mode === "read" ? each.target : []))];
  return isKnown(target) && inputs.some(({ text }) => text === target.text);
}

function redirected(command: Command): Effect[] {
  const { redirects, output } = command;
  return redirects.flatMap(({ mode, target }) => {
    if (mode === "read") return [];
    const sweeps =
      mode === "write" && output.to === "file" && output.target === target && feedsOnItself(command, target);
    return written([target], mode === "append").map((effect) => ({ ...effect, sweeps }));
  });
}

export default tool({
  names: [ANY_PROGRAM],
  id: "redirect.overwrite",
  summary: "A single > empties the file before the program has even started.",
  effect: redirected,
  examples: {
    match: ["echo 'alias l=ls' > ~/.bashrc", "echo A=2 > .env", "> notes/plan.md", "cat image > /dev/sda"],
    pass: ["npm test > /tmp/test.out 2>&1", "echo text > new.md", "echo text >> README.md", "make > debug.log"],
  },
});
