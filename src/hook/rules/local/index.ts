import type { Rule } from "../rule.ts";
import { DELETE_RULES } from "./deletes.ts";
import { DISK_RULES } from "./disks.ts";
import { PROCESS_RULES } from "./processes.ts";
import { SYSTEM_RULES } from "./system.ts";
import { TRANSFER_RULES } from "./transfers.ts";
import { WRITE_RULES } from "./writes.ts";

export const LOCAL_RULES: readonly Rule[] = [
  ...DELETE_RULES,
  ...WRITE_RULES,
  ...TRANSFER_RULES,
  ...DISK_RULES,
  ...PROCESS_RULES,
  ...SYSTEM_RULES,
];
