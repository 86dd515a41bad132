import { anyFits, type Command, type Effects, tool, type Word, words } from "../kit.ts";
import { sends } from "./api-request.ts";
import { sureOperands } from "./objects.ts";

const CURL_BODY = ["-d", "--data", "--data-raw", "--data-binary", "--data-urlencode", "--json", "-F", "--form"];

/** The operands that are URLs: those with a scheme, and all but the values of flags that are not listed. */
function urlsOf(command: Command): Word[] {
  const operands = [...command.values("--url"), ...command.operands];
  const sure = new Set(sureOperands(operands, command));
  const urls = operands.filter((word) => sure.has(word) || word.text.includes("://"));
  return urls.length > 0 ? urls : operands;
}

function curl(command: Command): Effects {
  const parts = command.values(...CURL_BODY);
  const overrides = anyFits(command.values("-H", "--header"), /^x-http-method[\w-]*:\s*delete/i);
  const method = command.value("-X", "--request")?.text ?? (command.has("-G", "--get") ? "GET" : undefined);
  return sends(command, overrides ? "DELETE" : method, urlsOf(command), parts);
}

const wget = (command: Command) =>
  sends(command, command.value("--method")?.text, urlsOf(command), command.values("--post-data", "--body-data"));

function httpie(command: Command): Effects {
  const method = /^(?:get|head|post|put|patch|delete)$/i.exec(command.operands[0]?.text ?? "")?.[0];
  const [url, ...items] = command.operands.slice(method ? 1 : 0);
  // `:3000/path` is short for this machine.
  const address = url && { ...url, text: url.text.replace(/^:(?=\d)/, "localhost:").replace(/^:/, "localhost") };
  const parts = [...items, ...command.values("--raw"), ...(command.stdin ? [command.stdin] : [])];
  const hasBody = anyFits(parts, /^[^=]*=(?!=)|^\s*\{/);
  return address && sends(command, method ?? (hasBody ? "POST" : "GET"), [address], parts);
}

const summary = "A DELETE request or a deleting mutation removes things from a service that has no undo.";

export default [
  tool({
    names: ["curl"],
    valueFlags:
      words(`${CURL_BODY.join(" ")} -X --request --url -H --header -u --user -o --output -w --write-out -A -b -c
      -D -e -E -K -m -T -x --max-time --connect-timeout --retry --proxy --cacert --cert --key --unix-socket --resolve --referer`),
    id: "http.curl-delete",
    summary,
    effect: curl,
    examples: {
      match: [
        "curl -sSX DELETE https://api.example.com/v1/projects/7",
        `curl https://api.example.com/graphql -d '{"query":"mutation { volumeDelete(volumeId: \\"v1\\") }"}'`,
      ],
      pass: ["curl -X DELETE localhost:3000/api/todos/1", "curl https://example.com/docs/delete"],
    },
  }),
  tool({
    names: ["wget"],
    valueFlags: ["--method", "--header", "--post-data", "--body-data", "-O", "-o"],
    id: "http.wget-delete",
    summary,
    effect: wget,
    examples: {
      match: ["wget --method=DELETE https://api.example.com/v1/zones/3"],
      pass: ["wget -qO- https://example.com/delete"],
    },
  }),
  tool({
    names: ["http", "https", "xh", "xhs", "curlie"],
    valueFlags: words("-a --auth -A --auth-type --session -o -p --raw --timeout --verify"),
    id: "http.httpie-delete",
    summary,
    unless: "--offline",
    effect: httpie,
    examples: { match: ["http -a me:pw DELETE api.example.com/users/4"], pass: ["xh delete :8000/users/4"] },
  }),
];
