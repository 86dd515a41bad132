import type { Rule } from "../rule.ts";
import { AWS_RULES } from "./aws.ts";
import { CLOUD_RULES } from "./clouds.ts";
import { CONTAINER_RULES } from "./containers.ts";
import { DATA_SERVICE_RULES } from "./data-services.ts";
import { FORGE_RULES } from "./forges.ts";
import { FRAMEWORK_RULES } from "./frameworks.ts";
import { HOSTING_RULES } from "./hosting.ts";
import { HTTP_RULES } from "./http.ts";
import { INFRASTRUCTURE_RULES } from "./infrastructure.ts";
import { KUBERNETES_RULES } from "./kubernetes.ts";
import { MACHINE_RULES } from "./machines.ts";
import { MIGRATION_RULES } from "./migrations.ts";
import { MONGO_RULES } from "./mongo.ts";
import { REDIS_RULES } from "./redis.ts";
import { REGISTRY_RULES } from "./registries.ts";
import { SERVICE_RULES } from "./services.ts";
import { SQL_ADMIN_RULES } from "./sql-admin.ts";
import { SQL_RULES } from "./sql-clients.ts";
import { STORAGE_RULES } from "./storage.ts";
import { TASK_RULES } from "./tasks.ts";

/** The rules for state that is not this disk's files: databases, containers, clusters, clouds and services. */
export const REMOTE_RULES: readonly Rule[] = [
  ...AWS_RULES,
  ...CLOUD_RULES,
  ...CONTAINER_RULES,
  ...DATA_SERVICE_RULES,
  ...FORGE_RULES,
  ...FRAMEWORK_RULES,
  ...HOSTING_RULES,
  ...HTTP_RULES,
  ...INFRASTRUCTURE_RULES,
  ...KUBERNETES_RULES,
  ...MACHINE_RULES,
  ...MIGRATION_RULES,
  ...MONGO_RULES,
  ...REDIS_RULES,
  ...REGISTRY_RULES,
  ...SERVICE_RULES,
  ...SQL_ADMIN_RULES,
  ...SQL_RULES,
  ...STORAGE_RULES,
  ...TASK_RULES,
];
