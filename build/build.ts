import { BINARY, compile, ENTRY } from "./compile.ts";

await compile(ENTRY, { outfile: BINARY });
