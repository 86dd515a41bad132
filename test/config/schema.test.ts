import { expect, test } from "vitest";
import committed from "../../settings.schema.json";
import { settingsJsonSchema } from "../../src/config/schema.ts";

test("settings.schema.json is current (npm run generate rewrites it)", () => {
  expect(committed).toEqual(JSON.parse(JSON.stringify(settingsJsonSchema())));
});

test("every setting is optional and has a description for the editor", () => {
  const { hooks, typesafe, brain, workflow } = settingsJsonSchema().properties;
  for (const block of [hooks, typesafe, brain, workflow]) {
    expect(block).toMatchObject({ required: [], additionalProperties: false });
    expect(Object.entries(block.properties).filter(([, setting]) => !setting.description)).toEqual([]);
  }
});
