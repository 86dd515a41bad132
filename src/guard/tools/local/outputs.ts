// Programs that are told the name of the file to write.

import { type Command, nameOf, resolvePath, type Shell, tool, UNKNOWN } from "../kit.ts";
import { OUTPUT_FLAG, written } from "./shared.ts";

function downloader(name: string, flags: string[]) {
  const fills = (command: Command, { files }: Shell) => {
    const { operands, value, has, cwd } = command;
    const folder = resolvePath(cwd, value("-P", "--directory-prefix", "--output-dir")?.text ?? ".");
    const url = operands.find(({ text }) => text.includes("://"));
    const remoteName = url && (name === "wget" || has("-O", "--remote-name")) ? nameOf(url.text) : undefined;
    const file = value(...flags)?.text ?? remoteName;
    if (file) files.write(resolvePath(folder, file), { text: UNKNOWN, from: [command] });
  };
  return tool({
    names: [name],
    valueFlags: [...flags, "-P", "--output-dir"],
    fills,
    ...OUTPUT_FLAG,
    effect: ({ values }) => written(values(...flags)),
    examples: {
      match: [`${name} ${flags[0]} ~/.bashrc example.com`],
      pass: [`${name} ${flags[0]} a.html example.com`],
    },
  });
}

export default [
  downloader("curl", ["-o", "--output"]),
  downloader("wget", ["-O", "--output-document"]),
  tool({
    names: ["ssh-keygen"],
    valueFlags: ["-f", "-t", "-b", "-N", "-C"],
    ...OUTPUT_FLAG,
    uses: { "!-y|-l|-p|-c|-e|-i|-s|-L|-R|-F|-H|-Y": ({ values }) => written(values("-f")) },
    examples: { match: ["yes | ssh-keygen -f ~/.ssh/id_ed25519"], pass: ["ssh-keygen -lf ~/.ssh/id_ed25519.pub"] },
  }),
  tool({
    names: ["openssl", "ffmpeg", "mogrify"],
    longSingleDash: true,
    valueFlags: ["-out", "-keyout"],
    ...OUTPUT_FLAG,
    uses: {
      "openssl:": ({ values }) => written(values("-out", "-keyout")),
      "ffmpeg: -y": ({ args }) => written(args.filter(({ text }) => text !== "-y").slice(-1)),
      "mogrify: !-path|-format": ({ args }) => written(args.slice(-1)),
    },
    examples: {
      match: ["openssl rand -out .env 8", "ffmpeg -y -i a.png ~/Pictures/cat.jpg", "mogrify -resize 9 ~/Pictures/*"],
      pass: [],
    },
  }),
];
