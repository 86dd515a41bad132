import { type JsonSchema, toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { setting } from "./block.ts";
import { BrainSchema } from "./brain.ts";
import { HooksSchema } from "./hooks.ts";
import { SETTINGS_VERSION } from "./settings.ts";
import { TypesafeSchema } from "./typesafe.ts";
import { WorkflowSchema } from "./workflow.ts";

const FileSchema = v.pipe(
  v.looseObject({
    $schema: v.optional(v.string()),
    version: setting(v.literal(SETTINGS_VERSION), "The format of this file."),
    hooks: setting(HooksSchema, "The guard: own rules, exceptions, protected paths, the history and undo."),
    typesafe: setting(TypesafeSchema, "The judge, a second opinion that can only add scrutiny."),
    brain: setting(BrainSchema, "The brain, which decides for an absent person. Read only from the user's file."),
    workflow: setting(WorkflowSchema, "vf review, vf verify and vf orchestrate."),
  }),
  v.title("vf settings"),
  v.description("~/.vibeflow/SETTINGS.json, or a project's .vibeflow/SETTINGS.json."),
);

/** The JSON Schema of a settings file, for editors. What it cannot express, vf still checks. */
export function settingsJsonSchema(): JsonSchema {
  const schema = toJsonSchema(FileSchema, {
    typeMode: "input",
    ignoreActions: ["check"],
    // vf reports a key that it does not know, so an editor should too.
    overrideSchema: ({ valibotSchema, jsonSchema }) =>
      valibotSchema.type === "object" ? { ...jsonSchema, additionalProperties: false } : undefined,
  });
  return Object.assign(schema, { allowComments: true, allowTrailingCommas: true });
}
