import { spawn } from "node:child_process";

const OPENERS: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** Hands `link` to the desktop. A browser that this starts is on its own: it outlives vf and its Ctrl-C. */
export function openBrowser(link: string, onFailure: () => void): void {
  const [program, ...args] = OPENERS[process.platform] ?? ["xdg-open"];
  spawn(program, [...args, link], { detached: true, stdio: "ignore" })
    .on("error", onFailure)
    .on("exit", (code) => code && onFailure())
    .unref();
}
