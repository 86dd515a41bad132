// What the clients of object stores have in common.

import { type Command, deletes, destroys, type Effect, type Effects, listOf, notes, show, type Word } from "../kit.ts";

/** `s3://bucket/key`, or rclone's `remote:path`. What begins with an unknown stretch is taken to be remote. */
const isRemote = ({ text }: Word) => /^(?:\0|:?[\w.,=@-]{2,}:|\w:(?![\\/]))/.test(text);

const isScratch = ({ text }: Word) => /[^/]\/(?:te?mp|scratch|\.?cache)\//.test(text);

/** Those of `operands` that are no value of an unlisted flag. `switches` are known to take none. */
export function sureOperands(operands: readonly Word[], { tokens }: Command, switches: readonly string[] = []): Word[] {
  const doubtful = tokens.filter(({ mayBeValue }, at) => mayBeValue && !switches.includes(tokens[at - 1]?.flag ?? ""));
  const values = new Set(doubtful.map(({ value }) => value));
  return operands.filter((word) => !values.has(word));
}

/** Deletes the objects that the operands name. */
export function deletesObjects({ rest }: Command): Effect {
  const what = `the stored objects at ${listOf(rest.map(show)) || "the given paths"}`;
  return rest.length > 0 && rest.every(isScratch) ? notes(`removes ${what}`) : destroys(what);
}

/** The same for a program that also works on this machine's files. */
export function deletesAnywhere(command: Command): Effects {
  const place = command.rest.find(isRemote) ?? sureOperands(command.rest, command).at(-1) ?? command.rest[0];
  return place && !isRemote(place)
    ? deletes([place], true)
    : deletesObjects({ ...command, rest: place ? [place] : [] });
}

/** Makes the last operand a mirror of the one before, when one of `flags` is given or none is needed. */
export const mirrors =
  (...flags: string[]) =>
  (command: Command): Effects => {
    const destination = sureOperands(command.rest.slice(1), command, flags).at(-1) ?? command.rest[1];
    if (!destination || (flags.length > 0 && !command.has(...flags))) return undefined;
    return isRemote(destination)
      ? destroys(`everything at ${show(destination)} that the source lacks`)
      : deletes([destination], true);
  };
