import { patchActions } from "../../patch.ts";
import { literal, type Runner, TOOL, tool } from "../kit.ts";

/** Codex also takes a patch as a shell command, with the text as an argument or a heredoc. */
const patches: Runner = ({ args, stdin }) =>
  patchActions((args[0] ?? stdin)?.text ?? "").flatMap((action) => {
    if (!("path" in action)) return [];
    const content = "content" in action ? literal(action.content ?? "") : undefined;
    return { argv: [TOOL[action.kind], action.path].map(literal), withoutStdin: true, stdin: content };
  });

export default tool({
  names: ["apply_patch", "applypatch"],
  runs: [patches],
  examples: ["apply_patch <<END\n*** Begin Patch\n*** Delete File: src\n*** End Patch\nEND"],
});
