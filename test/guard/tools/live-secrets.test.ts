import { describe, expect, test } from "vitest";
import { judgeIn } from "../../support/sample-home.ts";
import { sandbox } from "../../support/sandbox.ts";

const KEY = "m4Hs8Kd2Pq9Zv6Lx1Tc7";
const PASSWORD = "Gr8-walrus!Tide";
const SETTINGS = `PAY_KEY="${KEY}" # live\r
export DATABASE_URL=postgres://app:${PASSWORD}@db.example.com/shop
JWT_SECRET=dev-secret-change-me
DB_PASSWORD=postgres
NEXT_PUBLIC_MAP_KEY=n5Jt9Le3Qr0Aw7My2Ud8
`;

function project(committed = {}) {
  const box = sandbox();
  box.commit({ ".gitignore": ".env\nlocal/\n", "README.md": "Shop\n", ...committed });
  box.write({ ".env": SETTINGS });
  const reasons = async (what) =>
    (await judgeIn(box, what)).findings.filter(({ rule }) => rule.startsWith("secret.")).map(({ reason }) => reason);
  return { ...box, reasons };
}

describe("a live value from .env", () => {
  test.each([
    `echo 'key = "${KEY}"' > pay.py`,
    `tee -a README.md <<END\n${PASSWORD}\nEND`,
    `sed -i 's/KEY/${KEY}/' README.md`,
    `node -e 'fs.appendFileSync("README.md", "${KEY}")'`,
    'echo "$PAY_KEY" >> README.md',
    'printf "$(grep PAY_KEY .env)" >> README.md',
    'key=$(grep PAY_KEY .env | cut -d= -f2); echo "Use $key" >> README.md',
    "cat >> README.md <<END\n$(grep PAY_KEY .env)\nEND",
    "grep PAY_KEY .env | cut -d= -f2 >> README.md",
    "awk -F= '/PAY_KEY/ {print $2}' .env >> README.md",
    `apply_patch <<END\n*** Update File: README.md\n+${KEY}\nEND`,
    `git commit -m 'Use ${KEY}'`,
    `gh issue create -t Fails -b 'with ${KEY}'`,
    { kind: "edit", path: "README.md", content: `Use ${KEY}.` },
  ])("is named but not shown when %j would spread it", async (what) => {
    const [reason] = await project().reasons(what);
    expect(reason).toMatch(/the value of (?:PAY_KEY|DATABASE_URL) in \.env/);
    expect(reason).not.toMatch(new RegExp(`${KEY}|${PASSWORD}`));
  });

  test.each([
    `echo ${KEY} > local/key.txt`,
    `echo PAY_KEY=${KEY} > .env.staging`,
    `echo ${KEY} > ../notes.txt`,
    'echo "$(grep -c KEY .env) keys" >> README.md',
    'echo "$(cat .env | wc -l) settings" >> README.md',
    "cut -d= -f1 .env >> README.md",
    "grep KEY .env | cut -d= -f1 >> README.md",
    "awk -F= '{print $1 \"=\"}' .env > .env.example",
    "cat .env | sed 's/=.*/=/' > .env.example",
    'echo "$(grep PAY_KEY .env)" >> ../notes.txt',
    `sed -i 's/${KEY}/KEY/' README.md`,
    `apply_patch <<END\n*** Update File: README.md\n-${KEY}\nEND`,
    "echo postgres dev-secret-change-me n5Jt9Le3Qr0Aw7My2Ud8 >> README.md",
  ])("goes nowhere with %j", async (what) => {
    expect(await project().reasons(what)).toEqual([]);
  });

  test("is no news to a repository that has it already", async () => {
    expect(await project({ "compose.yml": `key: ${KEY}` }).reasons(`echo ${KEY} >> README.md`)).toEqual([]);
  });

  test("is found in what a commit takes, and then in what a push takes", async () => {
    const { write, git, reasons } = project();
    write({ "api/pay.py": KEY });
    const committed = ["commits the value of PAY_KEY in .env, in api/pay.py"];
    expect(await reasons("git add -A && git commit -m pay")).toEqual(committed);
    expect(await reasons("cd api && git add *.py && git commit -m pay")).toHaveLength(1);
    expect(await reasons("git add README.md && git commit -am pay")).toEqual([]);
    git("add", "api");
    expect(await reasons("git commit -m pay")).toEqual(committed);
    git("commit", "-qm", "pay");
    git("rm", "-qr", "api");
    git("commit", "-qm", "no pay");
    expect(await reasons("git push origin HEAD")).toEqual(["pushes the value of PAY_KEY in .env, in api/pay.py"]);
    git("update-ref", "refs/remotes/origin/main", "HEAD");
    expect(await reasons("git push origin HEAD")).toEqual([]);
  });
});
