import { loopback } from "./loopback.ts";

export const TEST_KEY = "ts-test-0123456789abcdef";

/** One answer in the service's format. `wanted` is a level, a label or a probability, by the question's type. */
function answerTo(question, wanted, confidence) {
  if (question.type === "noul") return { type: "noul", noul: wanted };
  const certain = (labels) => Object.fromEntries(labels.map((label) => [label, label === String(wanted) ? 1 : 0]));
  const probabilities = certain(Object.keys(question.criteria));
  if (question.type === "choice") return { type: "choice", choice: wanted, confidence, probabilities };
  return { type: "score", score: wanted, confidence, legend: { ...question.criteria }, probabilities };
}

/** Unless told otherwise: low risk, the goal met, tests present, and the first engine. */
function mildest(id, { type, criteria }) {
  if (type === "choice") return Object.keys(criteria)[0];
  if (type === "noul") return 0.99;
  return id === "risk_tier" ? 0 : criteria.length - 1;
}

/** A 200 body for a request's questions. `wanted` is as for `systemOne`. */
function replyTo({ questions }, { confidence = 0.95, ...wanted } = {}) {
  const answers = Object.entries(questions).map(([id, question]) => {
    const answer = wanted[id] ?? mildest(id, question);
    return [id, typeof answer === "object" ? answer : answerTo(question, answer, confidence ?? undefined)];
  });
  return { model: "jev-1.14.0", answers: Object.fromEntries(answers), usage: { input_tokens: 400, output_tokens: 20 } };
}

/** An error as the service words it. */
export function failure(status, detail = { error_type: "api_error" }) {
  return Response.json({ detail }, { status });
}

/** Sends the headers and the start of a body, and then nothing. */
export function stalled(status = 200) {
  const body = new ReadableStream({ start: (stream) => stream.enqueue(new TextEncoder().encode('{"answers":')) });
  return new Response(body, { status, headers: { "content-type": "application/json" } });
}

function isValidQuestion({ type, criteria }) {
  if (type === "score") return Array.isArray(criteria) && criteria.length >= 2 && criteria.length <= 10;
  return type === "noul" || (type === "choice" && !Array.isArray(criteria) && Object.keys(criteria ?? {}).length > 0);
}

/** What the real service would say to a request that breaks its contract. */
function objection({ method, path, headers, body }) {
  if (method !== "POST" || !path.endsWith("/v1/systemone")) return failure(404, "Not Found");
  if (!headers.authorization?.startsWith("Bearer ")) return failure(403, { error_type: "authentication_error" });
  const questions = Object.values(body?.questions ?? {});
  const isValid = body?.model && body.state != null && questions.length > 0 && questions.every(isValidQuestion);
  return isValid ? undefined : failure(422, [{ loc: ["body"], msg: "invalid", type: "value_error" }]);
}

/**
 * A System One server on loopback for the current test. Pass its `env` to vf; `requests` holds what it was sent.
 *
 * `script` is the answers wanted, by question id, or a function of `(request, index)` that gives them or a Response:
 * `{ risk_tier: 2 }`, `{ covers_goal: 0, has_tests: 0.1, confidence: 0.9 }`, `{ engine: "codex" }`, `() => failure(429)`.
 * An object in place of a level is sent as it is, and `confidence: null` leaves the confidence out.
 */
export function systemOne(script = {}) {
  const server = loopback(async (request, index) => {
    const wanted = objection(request) ?? (typeof script === "function" ? await script(request, index) : script);
    return wanted instanceof Response ? wanted : replyTo(request.body, wanted);
  });
  return { ...server, env: { TYPESAFE_BASE_URL: server.url, TYPESAFE_API_KEY: TEST_KEY } };
}
