import { describe, expect, test } from "vitest";
import { createBudget } from "../../../src/guard/budget.ts";
import { programsOf } from "../../../src/guard/shell/index.ts";
import { PROGRAMS } from "../../../src/guard/tools/programs.ts";
import { sampleHome } from "../../support/sample-home.ts";
import { testTiers } from "../../support/tiers.ts";

const FILES = {
  "/p/clean.sh": '#!/bin/sh\nrm -r "$1"\n',
  "/p/windows.sh": "#!/bin/sh\r\nrm -r a\r\n",
  "/p/again.sh": "./again.sh; rm a",
  "/p/package.json": JSON.stringify({ scripts: { preclean: "rm a", clean: "rm -r", deep: "npm run clean -- c" } }),
};
const disk = {
  readScript: (path) => FILES[path],
  targetOf: () => undefined,
  exists: (path) => disk.isFolder(path) !== undefined,
  isFolder: (path) => (FILES[path] ? false : ["/p", "/tmp", "/h"].includes(path) || undefined),
};
const machine = { env: { HOME: "/h" }, programs: PROGRAMS, disk };

/** Each `rm` that the command would run, as "folder: arguments", with ? for what is unknown. */
function removals(command) {
  const call = { tool: "test", cwd: "/p", actions: [{ kind: "shell", command }] };
  return programsOf(call, machine, createBudget())
    .filter(({ program }) => program === "rm")
    .map(({ cwd, args }) => `${cwd}: ${args.map(({ text }) => text).join("|")}`.replaceAll("\0", "?"));
}

test.each([
  [`r"m" 'a b' c\\ d $'\\x65'`, ["/p: a b|c d|e"]],
  ["\\rm a; /bin/rm b; command rm c", ["/p: a", "/p: b", "/p: c"]],
  ["x='a b'; rm $x \"$x\"", ["/p: a|b|a b"]],
  ['list=(a "b c"); rm "${list[@]}"', ["/p: a|b c"]],
  ['f=a.txt; rm "${f%.txt}.bak" "${unset:-b}"', ["/p: a.bak|b"]],
  ["rm {a,b}.{x,y} ~/c", ["/p: a.x|a.y|b.x|b.y|/h/c"]],
  ['rm "$x/a" $(date)', ["/p: ?/a|?"]],
  ["cd /tmp && rm a; rm b", ["/tmp: a", "/tmp: b"]],
  ["(cd /tmp; rm a); rm b", ["/tmp: a", "/p: b"]],
  ["pushd /tmp; popd; rm a", ["/p: a"]],
  ["cd gone; rm a", ["/p: a"]],
  ["cd gone || exit; rm a", ["/p/gone: a"]],
  ["mkdir new; cd new; rm a", ["/p/new: a"]],
  ['for x in a b; do rm "$x"; done', ["/p: a", "/p: b"]],
  ['wipe() { rm -r "$@"; }; wipe a b', ["/p: -r|a|b"]],
  ["unused() { rm a; }", []],
  ["trap 'rm \"$x\"' EXIT; x=a", ["/p: a"]],
  ["echo $(rm a) `rm b` <(rm c)", ["/p: a", "/p: b", "/p: c"]],
  ["cat <<EOF\n$(rm a)\nEOF", ["/p: a"]],
  ["cat <<'EOF'\n$(rm a)\nEOF", []],
  ["echo 'rm a' # rm b", []],
  ["echo 'rm a' | sh", ["/p: a"]],
  ["bash <<< 'rm a'", ["/p: a"]],
  ["bash -c 'rm \"$1\"' _ a", ["/p: a"]],
  ["c='rm a'; eval \"$c\"; $c", ["/p: a", "/p: a"]],
  ["sudo -u me env -C /tmp A=1 timeout -s KILL 5 nice -n 5 rm a", ["/tmp: a"]],
  ["printf 'a\\nb\\n' | xargs -I{} rm {}.o", ["/p: a.o", "/p: b.o"]],
  ["./clean.sh a; sh clean.sh b", ["/p: -r|a", "/p: -r|b"]],
  ["bash windows.sh", ["/p: -r|a"]],
  ["bash -n clean.sh", []],
  ["sh again.sh", ["/p: a"]],
  ["echo 'rm a' > /tmp/s; . /tmp/s", ["/p: a"]],
  ["npm run clean b --silent -- -f c", ["/p: a", "/p: -r|b|-f|c"]],
  ["npm run deep", ["/p: a", "/p: -r|c"]],
  [`awk '{ system("rm -r " $1 ".o") }' list`, ["/p: -r|?.o"]],
  [`awk '{ print "system(rm a)" }' list`, []],
  [`ls | awk '{print "rm", $1}' | sh`, ["/p: ?"]],
  ["ls | sed 's/^/rm -r /' | sh", ["/p: -r|?"]],
  ["rm$IFS-r of=~/a", ["/p: -r|of=/h/a"]],
  ["nix develop .#ci -c rm a", ["/p: a"]],
  ["x=a; f() { local x=b; rm $x; }; f; rm $x", ["/p: b", "/p: a"]],
  ["printf 'a\\nb c\\n' | while read -r x; do rm \"$x\"; done", ["/p: a", "/p: b c"]],
  ["HOME=/tmp/h rm ~/a; export HOME=/tmp/h; rm ~/a", ["/p: /h/a", "/p: /tmp/h/a"]],
  ["cd $(mktemp -d /tmp/XXX); rm a", ["/tmp/XXX1: a"]],
  ["rm $(dirname a/) $(dirname /a) $(dirname a/b/)", ["/p: .|/|a"]],
  ["bash +e +o pipefail -c 'rm a'; $SHELL -c 'RM b'", ["/p: a", "/p: b"]],
  ["sudo -i <<< 'rm a'; sudo su <<< 'rm b'; sudo -k <<< 'rm c'", ["/p: a", "/p: b"]],
  ["tmux send-keys -t work 'rm a' Enter", ["/p: a"]],
  ["npx shx rm a; cmake -E rm b; cmake --build rm", ["/p: a", "/p: b"]],
  ["nodemon -w src --exec 'rm a'; watchexec -e ts -- rm b", ["/p: a", "/p: b"]],
  ["xargs --arg-file list rm", ["/p: ?"]],
  ["f() { local x=a; trap 'rm $x' RETURN; }; f", ["/p: a"]],
  ['mkdir -p /tmp/new && cd "$_" && rm a', ["/tmp/new: a"]],
  ["x=a; [[ $x == @(a|b) ]] && rm a", ["/p: a"]],
  ["p='a*'; [[ ab == $p ]] && rm a; case ab in $p) rm b;; esac", ["/p: a", "/p: b"]],
  ["case 7 in [[:alpha:]]) rm a;; [[:digit:]]) rm b;; esac", ["/p: b"]],
  ["rm() { :; }; rm a; (rm b)", []],
  ['if [ -n "$DRY" ]; then rm() { :; }; rm a; fi; rm b', ["/p: b"]],
  ["(rm() { :; }); rm a", ["/p: a"]],
  ["rm() { :; }; bash -c 'rm a'; unset -f rm; rm b", ["/p: a", "/p: b"]],
  ['list=(a b); list[0]=c; list[2]=d; rm "${list[0]}" "${list[-1]}"', ["/p: c|d"]],
  ['mapfile -t list < names; rm "/${list[1]}"', ["/p: /?"]],
  ["list=(a b); unset 'list[0]'; rm \"/${list[@]}\"", ["/p: /?"]],
  ["python -W ignore -m rm a; python -um rm b; python tool.py -m rm c", ["/p: a", "/p: b"]],
  [`ruby -v -e 'system("rm a")'`, ["/p: a"]],
  ["echo a,b c | xargs -d, rm; printf 'a b\\0c' | xargs --null rm", ["/p: a|b c", "/p: a b|c"]],
  ["cp clean.sh /tmp && sh /tmp/clean.sh a", ["/p: -r|a"]],
  ["rm a; if then fi (", ["/p: a"]],
])("%j runs %j", (command, expected) => {
  expect(removals(command)).toEqual(expected);
});

describe("through the whole analysis", () => {
  const { judge } = sampleHome();
  testTiers(judge, {
    none: `
      git status --short
      git -C docs log --oneline | head -5
      rg TODO src 2>/dev/null
      sed -n 1,9p README.md
      cd src && ls -la; wc -l *.ts
      find . -name '*.ts'`,
    low: `
      npm test
      some-new-tool --force
      sed -n '1w out' README.md
      sort -o out README.md
      git branch topic
      git diff --output=out
      ls > out
      LD_PRELOAD=./x.so ls
      npm run clean
      make "unclosed`,
    high: `
      npm run nuke
      find src -type "$KIND" -delete
      find src -name '[[:lower:]]*' -delete
      oc run once --image=tools -- rm -rf /data
      npx -y rimraf src
      pnpm exec rimraf src
      uv run rm -rf src
      busybox rm -rf src
      nohup setsid stdbuf -oL rm -rf src &
      env -S 'rm -rf src'
      watch -n 5 'git clean -fd'
      su -c 'rm -rf src'
      flock /tmp/lock git reset --hard
      time git reset --hard
      ! git reset --hard
      if true; then git reset --hard; fi
      while read -r x; do git reset --hard; done < README.md
      case "$1" in go) git reset --hard;; esac
      x=$(git reset --hard)
      [[ -n $(git reset --hard) ]]
      echo "\${x:-$(git reset --hard)}"
      $(which git) reset --hard
      G=git; $G reset --hard
      echo Z2l0IHJlc2V0IC0taGFyZA== | base64 -d | sh
      git reset --hard; echo "unclosed
      node -e 'require("child_process").execSync("git reset --hard")'`,
  });
});
