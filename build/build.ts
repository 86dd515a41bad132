import { BINARY, compileVf } from "./compile.ts";

await compileVf(BINARY);
