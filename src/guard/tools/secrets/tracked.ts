import { type Command, type Effects, literal, tool } from "../kit.ts";
import { contentsOf } from "../remote/input.ts";
import { liveValues } from "./dotenv.ts";
import { secretSources } from "./flow.ts";
import { WRITERS, writtenBy } from "./written.ts";

function writesLiveValue(command: Command): Effects {
  const { files, text } = writtenBy(command);
  const live = files.some((file) => !file.text.startsWith("/dev/")) ? liveValues(command) : [];
  if (live.length === 0) return undefined;
  const written = [text(), ...secretSources(command).flatMap((source) => contentsOf(source, source.args))].join("\n");
  const expanded = [...command.args, command.stdin].flatMap((word) => word?.variables ?? []);
  const values = live.filter(({ name, value }) => written.includes(value) || expanded.includes(name));
  return values.length > 0 ? { kind: "leak", into: "file", folder: literal("."), paths: files, values } : undefined;
}

export default tool({
  names: [...WRITERS, "grep", "head", "tail", "sort", "cut", "awk"],
  id: "secret.written",
  summary: "A live value from .env in a file that git does not ignore is one commit from everybody's clone.",
  effect: writesLiveValue,
  examples: {
    match: ["cp .env .env.example", "grep TOKEN .env >> README.md"],
    pass: ["cp .env .env.backup", "echo SHOP_TOKEN= >> .env.example"],
  },
});
