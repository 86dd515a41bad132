import { onTestFinished } from "vitest";

/** An HTTP server on 127.0.0.1 for the current test. `reply(request, index)` gives a Response, or data to send as JSON. */
export function loopback(reply) {
  const requests = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(incoming) {
      const text = await incoming.text();
      const request = {
        method: incoming.method,
        path: new URL(incoming.url).pathname,
        headers: Object.fromEntries(incoming.headers),
        text,
        body: text ? JSON.parse(text) : undefined,
      };
      const answer = await reply(request, requests.push(request) - 1);
      return answer instanceof Response ? answer : Response.json(answer);
    },
  });
  onTestFinished(() => void server.stop(true));
  return { url: `http://127.0.0.1:${server.port}`, requests };
}
