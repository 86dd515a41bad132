import { describe } from "vitest";
import { sampleHome } from "../../support/sample-home.ts";
import { testTiers } from "../../support/tiers.ts";

const { judge } = sampleHome();

describe("ending processes", () =>
  testTiers(judge, {
    quiet: `
      pkill -f 'node server.js'
      pkill -HUP nginx
      pkill -P $$
      kill $(pgrep -f my-server)
      kill $(pgrep -n node)
      ps aux | grep node | grep my-server | awk '{print $2}' | xargs kill
      ps aux | awk '/my-server/ {print $2}' | xargs kill`,
    high: `
      pkill -KILL node
      pkill -f .
      kill -s KILL -1
      kill 1
      pgrep python | xargs kill
      ps aux | grep node | grep -v grep | awk '{print $2}' | xargs kill -9
      ps -eo pid | xargs kill`,
  }));

describe("the crontab", () =>
  testTiers(judge, {
    medium: `
      crontab -l | grep -v backup | crontab -
      crontab -l > /tmp/jobs; echo '@daily backup' >> /tmp/jobs; crontab /tmp/jobs`,
    high: `
      crontab /dev/null
      crontab -u me -r
      echo '@daily backup' > /tmp/jobs; crontab /tmp/jobs`,
  }));

describe("edits that keep nothing, and changes that lock people out", () =>
  testTiers(judge, {
    medium: `
      sed -i '/^alias/d' ~/.bashrc
      sed -i '' 's/a/b/' ~/.bashrc
      chmod 600 ~/.ssh/id_ed25519`,
    high: `
      sed -i d ~/.bashrc
      sed -n -i 's/a/b/' ~/.bashrc
      dd if=/dev/zero of=~/Documents/cv.pdf
      find src -type f -exec cp /dev/null {} ';'
      mv ~/.ssh /tmp/
      chmod 000 /etc`,
  }));
