// What unpacking or generating into a folder replaces. In the project a checkpoint holds it, so only the rest is weighed.
import { orUndefined } from "../../text/problem.ts";
import { deletes, type FileEffect, type FillEffect, type PlainEffect } from "../effect.ts";
import { resolvePath } from "../shell/paths.ts";
import { isKnown, literal } from "../shell/word.ts";
import { childOf } from "./disk.ts";
import type { Scene } from "./scene.ts";

const MAX_UNPACKED_BYTES = 32 * 1024 * 1024;
/** Where people unpack the programs that they install. */
const FOR_PROGRAMS = /\/(?:\.|(?:bin|opt|tools|sdks?|apps|Applications|Downloads)(?:\/|$))/;

/** The names in a zip file or a tar file, plain or gzipped. */
function namesIn(packed: Buffer): string[] | undefined {
  const bytes =
    orUndefined(() =>
      process.getBuiltinModule("node:zlib").gunzipSync(packed, { maxOutputLength: MAX_UNPACKED_BYTES }),
    ) ?? packed;
  const field = (at: number, length: number) => bytes.toString("utf8", at, at + length).split("\0", 1)[0] ?? "";
  const names: string[] = [];
  if (field(0, 2) === "PK") {
    for (
      let at = bytes.indexOf("PK\x01\x02");
      at >= 0 && at + 46 < bytes.length;
      at = bytes.indexOf("PK\x01\x02", at + 46)
    )
      names.push(field(at + 46, bytes.readUInt16LE(at + 28)));
  }
  for (let at = 0; field(at + 257, 5) === "ustar"; ) {
    names.push(`${field(at + 345, 155)}/${field(at, 100)}`.replace(/^\/+/, ""));
    at += 512 * (1 + Math.ceil(Math.abs(Number.parseInt(field(at + 124, 12), 8) || 0) / 512));
  }
  return names.length > 0 ? names : undefined;
}

export function spellOutFill(
  { folder, archive, strip = 0, clears }: FillEffect,
  { cwd, disk, places }: Scene,
): (FileEffect | PlainEffect)[] {
  const written = resolvePath(cwd, folder.text);
  if (!isKnown(literal(written))) return [];
  const root = disk.real(written);
  const place = places.of(root);
  if (place === "project" || place === "scratch" || disk.names(root).length === 0) return [];
  if (clears) return [deletes([{ text: childOf(root, "*"), glob: true }], true)];

  const packed = archive && isKnown(archive) ? disk.read(disk.real(resolvePath(cwd, archive.text))) : undefined;
  const paths = (packed && namesIn(packed))?.map((name) => resolvePath(root, name.split("/").slice(strip).join("/")));
  const replaced = paths?.filter((path) => places.of(path) !== "project" && disk.isFile(path));
  if (replaced) return [{ kind: "overwrite", targets: replaced.map(literal) }];
  const isDear = place === "personal" && !FOR_PROGRAMS.test(places.show(root));
  const reason = `may replace any file in ${places.show(root)}, outside the project`;
  return [{ kind: "destroy", tier: isDear ? "high" : "medium", reason }];
}
