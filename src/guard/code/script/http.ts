// HTTP libraries, said as curl commands.
import { shellQuote } from "../../../text/phrases.ts";
import { UNKNOWN } from "../../shell/word.ts";
import { commandLine } from "../step.ts";
import { download, emit, runShell } from "./effects.ts";
import type { Machine, Operation } from "./machine.ts";
import { concatenate, unknown, type Value } from "./value.ts";

/** An address that cannot be worked out is most often that of the script's own test server, unless it is emptied. */
function deleteAt(machine: Machine, { text, origin }: Value): void {
  if (origin?.kind === "download" && origin.each && !machine.picksRecords) {
    const collection = shellQuote(text.slice(0, text.lastIndexOf(UNKNOWN)));
    runShell(machine, `curl -X DELETE ${collection}"$(${commandLine(["curl", origin.name])})"`, { captured: true });
  } else if (/^https?:\/\/\w/.test(text)) emit(machine, "curl", "-X", "DELETE", text);
}

/** `get(url)`, `request("DELETE", url)`, `fetch(url, { method })` and `axios({ method, url })`. */
export function request(verb?: string, base?: Value): Operation {
  return ({ machine, args, options }) => {
    const named = /^(?:get|post|put|patch|delete)$/i.test(args[0]?.text ?? "") ? args[0]?.text : undefined;
    const [first, body] = args.slice(named ? 1 : 0);
    const path = options.get("url") ?? first ?? unknown();
    const address = base && !path.text.includes("://") ? concatenate([{ text: base.text }, path]) : path;
    const bodies = [body, ...["data", "body", "files", "json"].map((key) => options.get(key))];
    for (const { origin } of bodies.flatMap((given) => (given?.fields ? [...given.fields.values()] : (given ?? [])))) {
      if (origin?.kind === "file") emit(machine, "curl", "-T", origin.name, address);
      if (origin?.kind === "variable" && origin.name === "") {
        runShell(machine, `env | ${commandLine(["curl", "-T", "-", address])}`, { captured: true });
      }
    }
    if ((verb ?? named ?? options.get("method")?.text)?.toUpperCase() === "DELETE") deleteAt(machine, address);
    return download({ args: [address] });
  };
}

/** A session or a client, whose requests may start from a base address. */
export const httpClient: Operation = ({ machine, receiver, args, options }) => {
  const host = /^[\w.-]+(?::\d+)?$/.exec(args[0]?.text ?? "")?.[0];
  const base = options.get("base_url") ?? options.get("baseURL") ?? (host ? { text: `https://${host}` } : args[0]);
  const method = (verb: string): Value => ({
    text: UNKNOWN,
    call: (args, options = new Map()) =>
      request(verb === "request" ? undefined : verb, base)({ machine, receiver, args, options }) ?? unknown(),
  });
  const fields = new Map(["get", "post", "delete", "request"].map((verb) => [verb, method(verb)]));
  // Ruby hands the client to a block.
  return args.at(-1)?.call?.([{ text: UNKNOWN, fields }]) ?? { text: UNKNOWN, fields };
};

/** PHP's `curl_init`: a handle that is given its options one by one, and is sent by `curl_exec`. */
export const curlHandle: Operation = ({ args: [url = unknown()] }) => ({
  text: UNKNOWN,
  fields: new Map([["CURLOPT_URL", url]]),
});

export const setCurlOption: Operation = ({ args: [handle, option, value] }) => {
  if (option?.name && value) handle?.fields?.set(option.name, value);
  for (const [name, given] of option?.fields ?? []) handle?.fields?.set(name, given);
  return unknown();
};

export const sendCurl: Operation = (call) => {
  const option = (name: string) => call.args[0]?.fields?.get(name) ?? unknown();
  const args = [option("CURLOPT_URL"), option("CURLOPT_POSTFIELDS")];
  return request(option("CURLOPT_CUSTOMREQUEST").text)({ ...call, args });
};
