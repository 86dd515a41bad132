import { tool, weakensGuard } from "../kit.ts";

const REMOVES = "uninstall|remove|rm|un|r|unlink ... vf";

export default tool({
  names: ["npm", "pnpm", "bun", "yarn"],
  valueFlags: ["--location"],
  id: "guard.vf-removed",
  summary: "A host whose hook is gone runs every command unchecked.",
  when: [`${REMOVES} -g|--global`, `${REMOVES} --location=global`, `global ${REMOVES}`],
  effect: weakensGuard("uninstalls vf"),
  examples: { match: ["npm uninstall -g vf", "yarn global remove vf"], pass: ["npm uninstall -g typescript"] },
});
