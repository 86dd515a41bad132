import { expect, test } from "vitest";
import { createBudget } from "../../../src/guard/budget.ts";
import { programsOf } from "../../../src/guard/shell/index.ts";
import { PROGRAMS } from "../../../src/guard/tools/programs.ts";

function follow(command, files, budget = createBudget()) {
  const disk = {
    readScript: (path) => files[path.replace(/^\/p\//, "")],
    targetOf: (path) => (path === "/usr/local/bin/linked" ? "/usr/local/lib/node_modules/a/cli" : undefined),
    exists: () => true,
    isFolder: () => true,
  };
  const machine = { env: { HOME: "/h" }, programs: PROGRAMS, disk };
  return programsOf({ tool: "test", cwd: "/p", actions: [{ kind: "shell", command }] }, machine, budget);
}

/** The operands of each `rm`, as they are seen from /p, with ? for what is unknown. */
function removed(command, files) {
  return follow(command, files)
    .filter(({ program }) => program === "rm")
    .flatMap(({ cwd, args }) => args.filter(({ text }) => text[0] !== "-").map(({ text }) => `${cwd}/${text}`))
    .map((path) => path.replace(/^\/p\//, "").replaceAll("\0", "?"))
    .join(" ");
}

test.each([
  ["make", "first:\n\trm a\nsecond:\n\trm b", "a"],
  ["make", ".DEFAULT_GOAL := second\nfirst:\n\trm a\nsecond:\n\trm b", "b"],
  ["make -j 4 all", ".PHONY: all\nall: one two one\none: ; rm a\ntwo:\n\t-@rm b", "a b"],
  ["make all", "all: app.o\napp.o:\n\trm a", ""],
  ["make x", "A = $(B)/c\nB ?= b\nB ?= no\nx:\n\t$(RM) ${A} $@", "b/c x"],
  ["make x", "A := $(B)a\nB = b\nA += c\nx:\n\trm $(A)", "?a c"],
  ["make x A=given", "A = a\nx:\n\trm $(A)", "given"],
  ["A=given make x", "x:\n\trm $(A)", "given"],
  [
    "make x",
    "S = a.c b.c\nx:\n\trm $(S:.c=.o) $(patsubst %.c,o/%.d,$(S)) $(addprefix d/,e)",
    "a.o b.o o/a.d o/b.d d/e",
  ],
  ["make x", "x:\n\trm $(shell echo a) $(call f,b)", "a ?"],
  ["make x", "x:\n\tfor f in a b; do \\\n\t  rm $$f; \\\n\tdone", "a b"],
  ["make x", "x:\n\tcd sub\n\t# a note\n\trm a", "a"],
  ["make x", ".ONESHELL:\nx:\n\tcd sub\n\trm a", "sub/a"],
  ["make x", "ifdef CI\nA = a\nelse\nA = b\nendif\nx:\n\trm $(A)", "?"],
  ["make x", "define T\nx:\n\trm no\nendef\nx:\n\trm a", "a"],
  ["make x", "A = $(A)\nx: x\n\trm $(A)\n\t$(MAKE) x", "?"],
  ["make x", "x:\r\n\trm a\r\n", "a"],
  ["make x", "-include sub/more.mk\nx: more", "m"],
  ["make x", "x:\n\t$(MAKE) -C sub", "sub/s"],
  ["make -f sub/more.mk", "", "m"],
  ["make -n x", "x:\n\trm a", ""],
  ["make x", "# CMAKE generated file: DO NOT EDIT!\nx:\n\trm a", ""],
])("%s with the Makefile %j removes %j", (command, Makefile, expected) => {
  expect(removed(command, { Makefile, "sub/Makefile": "all:\n\trm s", "sub/more.mk": "more:\n\trm m" })).toBe(expected);
});

test.each([
  ["just", "# first\nfirst:\n  rm a\nsecond:\n  rm b", "a"],
  ["just all", "all: one && two\none:\n  @rm a\n\ntwo:\n  -rm b", "a b"],
  ["just x", 'out := "a"\nsub := out / "b" + ".c" # a note\nx:\n  rm {{ sub }} {{env("A")}}', "a/b.c ?"],
  ["just out=given x", 'out := "a"\nx:\n  rm {{out}}', "given"],
  ["just x a y", "x what:\n  rm {{what}}\ny what='b:c':\n  rm {{what}}", "a b:c"],
  ["just c a b", "alias c := clean\nclean *what:\n  rm {{what}}", "a b"],
  ["just x", "x:\n  #!/usr/bin/env bash\n  cd sub\n  rm a", "sub/a"],
  ["just x", "x:\n  #!/usr/bin/env python3\n  rm = 1", ""],
  ["cd sub && just x y", "x:\n  rm a\n[no-cd]\ny:\n  rm b", "a sub/b"],
  ["just --list", "x:\n  rm a", ""],
])("%s with the justfile %j removes %j", (command, justfile, expected) => {
  expect(removed(command, { justfile })).toBe(expected);
});

test.each([
  ["vendor/acme/reset.sh", "a"],
  ["/opt/acme/reset.sh", "a"],
  ["/usr/local/bin/reset", "a"],
  ["/usr/local/bin/linked", ""],
  ["/opt/homebrew/bin/reset", ""],
  ["node_modules/.bin/reset", ""],
])("the script %s removes %j", (path, expected) => {
  expect(removed(path, { [path]: "#!/bin/sh\nrm a\n" })).toBe(expected);
});

const doubling = (line) => Array.from({ length: 60 }, (_, n) => line(n)).join("\n");

test.each([
  ["make x", { Makefile: `V0 = ab\n${doubling((n) => `V${n + 1} := $(V${n})$(V${n})`)}\nx:\n\techo $(V60)` }],
  ["make x", { Makefile: `${doubling((n) => `V${n} = ${`$(V${n + 1})`.repeat(9)}`)}\nx:\n\techo $(V0)` }],
  ["make x", { Makefile: `V = ${"a ".repeat(100_000)}\nx:\n\techo $(addprefix $(V),$(V))` }],
  ["just x", { justfile: `v0 := "ab"\n${doubling((n) => `v${n + 1} := v${n} + v${n}`)}\nx:\n  echo {{v60}}` }],
])("%s stops at the budget when its variables multiply", (command, files) => {
  const budget = createBudget();
  follow(command, files, budget);
  expect(budget.reached?.limit).toBe("work");
});
