import { parseArgs } from "node:util";
import type { ArgsDef } from "citty";

/** Every value of a flag that may be given more than once; citty keeps only one. Undefined if it is not given. */
export function repeated<T extends ArgsDef>(definitions: T, rawArgs: string[], name: keyof T): string[] | undefined {
  const valued = Object.entries(definitions).filter(([, { type }]) => type === "string");
  const options = Object.fromEntries(valued.map(([key]) => [key, { type: "string", multiple: true } as const]));
  return parseArgs({ args: rawArgs, options, strict: false }).values[String(name)] as string[] | undefined;
}
