import { timingSafeEqual } from "node:crypto";

export const TOKEN_HEADER = "x-vibeflow-token";

/** Any port, so that `ssh -L` may map it to another. A name that somebody else's DNS points here is not among these. */
const OWN_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{1,5})?$/;

const hostOf = ({ headers }: Request) => headers.get("host")?.toLowerCase() ?? "";

/** Whether the request is addressed to this machine and, if a page sent it, that page is ours. */
export function isOwnOrigin(request: Request): boolean {
  const origin = request.headers.get("origin");
  return OWN_HOST.test(hostOf(request)) && (origin === null || origin === `http://${hostOf(request)}`);
}

/** Any site may link to the page, but not to the API; so only here does the Referer count. */
export function mayUseApi(request: Request, token: string): boolean {
  const referer = request.headers.get("referer");
  if (referer !== null && URL.parse(referer)?.origin !== `http://${hostOf(request)}`) return false;
  const [given, expected] = [Buffer.from(request.headers.get(TOKEN_HEADER) ?? ""), Buffer.from(token)];
  return given.length === expected.length && timingSafeEqual(given, expected);
}

const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // With no policy to make them, the browser refuses every way of turning text into markup.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
];

/** On every response. */
export const SAFETY_HEADERS = {
  "content-security-policy": CONTENT_POLICY.join("; "),
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};
