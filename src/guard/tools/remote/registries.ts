import { disrupts, notes, tool, words } from "../kit.ts";
import { isLoopback } from "./disposable.ts";

const WITHDRAWS = disrupts("withdraws the published package {}, whose version number cannot be used again");

export default [
  tool({
    names: words("npm pnpm yarn cargo gem dotnet nuget pod vsce"),
    valueFlags: ["--registry", "--otp", "--version", "-v"],
    flagMark: "+",
    id: "package.unpublish",
    summary: "Withdrawing a published version breaks the builds that depend on it.",
    unless: "--undo",
    uses: {
      "unpublish|yank": WITHDRAWS,
      "nuget|trunk delete": WITHDRAWS,
      "nuget: delete": WITHDRAWS,
      deprecate: notes("marks a published package as deprecated"),
      "owner rm|remove": "the right to publish of {}",
    },
    refine: (effects, { value }) => (isLoopback(value("--registry")?.text) ? [] : effects),
    instead: { "npm|pnpm|yarn: unpublish": "npm deprecate PACKAGE@VERSION 'Use a later version'" },
    examples: {
      match: ["npm unpublish shop-kit@1.2.0 --force", "cargo yank --version 1.2.0", "gem yank shop -v 1.2.0"],
      pass: ["npm unpublish shop-kit --dry-run", "cargo yank --undo --version 1.2.0", "npm view unpublish"],
    },
  }),
  tool({
    names: ["crane", "skopeo", "regctl", "oras"],
    id: "image.unpublish",
    summary: "An image deleted from its registry can no longer be deployed or rolled back to.",
    when: ["delete", "tag|manifest|image|blob delete|rm"],
    destroys: "the published image {}",
    examples: { match: ["crane delete registry.example.com/shop:1"], pass: ["crane ls registry.example.com/shop"] },
  }),
];
