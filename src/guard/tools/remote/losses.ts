// What many database tools take away, in the same words.
import { destroys, notes } from "../kit.ts";

export const EVERY_TABLE = destroys("every table of the database, with its rows");
export const EVERY_ROW = destroys("every row in the database");
export const CHANGED_TABLES = destroys("the columns and tables that the schema no longer has, without asking");
export const DUMPED_TABLES = destroys("the tables that the dump replaces");
export const REPLACED = destroys("the database's present data, replacing it with a copy");
export const ONE_STEP_BACK = notes("undoes the latest migration");
export const SCHEMA_CHANGE = notes("changes the database's schema");
