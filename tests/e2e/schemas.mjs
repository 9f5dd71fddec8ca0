// The published schemas of records, verdicts and tables.
import assert from "node:assert/strict";

import Ajv from "ajv/dist/2020.js";

import { readSource } from "./messages.mjs";

const ajv = new Ajv({ strict: false });
for (const name of ["record", "verdict", "table"].map((kind) => `${kind}.schema.json`))
  ajv.addSchema(JSON.parse(readSource(`schema/${name}`)), name);

export const isValid = (kind, value) => ajv.validate(`${kind}.schema.json`, value);
export const assertValid = (kind, value) => assert.ok(isValid(kind, value), `${value.id ?? kind}: ${ajv.errorsText()}`);
