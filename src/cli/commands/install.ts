import { install as installHosts, type SettingsChange } from "../../install/install.ts";
import { listOf } from "../../text/phrases.ts";
import { command, currentSettings } from "../command.ts";
import { CHANGE_FLAGS, hostsArgument, printChange, requestOf } from "../host-changes.ts";
import { print, printJson, warn } from "../output.ts";

function printSettings({ path, switchedOn, leftOff, error }: SettingsChange, dryRun: boolean): void {
  const keys = (features: string[]) => listOf(features.map((feature) => `hooks.${feature}`));
  if (error) warn(`the history and the undo copies were not switched on: ${error}`);
  if (switchedOn.length > 0) print(`${dryRun ? "Would switch" : "Switched"} on ${keys(switchedOn)} in ${path}`);
  if (leftOff.length > 0) print(`Left ${keys(leftOff)} off, as set in ${path}`);
}

export const install = command({
  description: "Register the guard with your coding agents",
  args: { ...hostsArgument("those found on this machine"), ...CHANGE_FLAGS },
  variadic: true,
  async run(args) {
    const request = requestOf(args);
    const { hosts, settings } = await installHosts(await currentSettings(), request);
    if (args.json) printJson({ dryRun: request.dryRun, hosts, settings });
    else {
      for (const change of hosts) printChange(change, request.dryRun);
      if (settings) printSettings(settings, request.dryRun);
      if (settings && !request.dryRun) print("To see that the guard is live: vf doctor");
    }
    return settings?.error || hosts.some(({ outcome }) => outcome === "failed") ? 1 : 0;
  },
});
