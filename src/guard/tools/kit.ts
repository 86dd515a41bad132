// All that a record is written with, so that it needs one import. Every hook call has loaded these already.
export { listOf, snakeCase } from "../../text/phrases.ts";
export * from "../effect.ts";
export { isSecretVariable } from "../secret-names.ts";
export * from "../shell/arguments.ts";
export * from "../shell/invocation.ts";
export * from "../shell/paths.ts";
export type { Shell, Start } from "../shell/shell.ts";
export * from "../shell/wildcard.ts";
export * from "../shell/word.ts";
export { commandOf, fitting, named, onlyShows } from "./rules.ts";
export { nearest, scriptAt } from "./scripts.ts";
export * from "./tool.ts";
export { pastFlags } from "./unwrap.ts";
