// Programs that only read, and of whose output nothing is known in advance.
import { TOOL, tool, words } from "../kit.ts";

export default [
  tool({
    names:
      words(`${TOOL.read} ${TOOL.search} [ test false pushd popd sleep nl wc paste column comm cmp diff fgrep stat du df
      free ps pgrep uname id whoami nproc uptime type seq od hexdump strings md5sum sha1sum sha256sum shasum`),
    reads: true,
  }),
  tool({ names: ["rg"], reads: ["!--pre*|--hostname-bin"] }),
  tool({ names: ["tree"], reads: ["!-o|-R"] }),
  tool({ names: ["file"], reads: ["!-C|--compile"] }),
  tool({ names: ["date"], reads: ({ args }) => args.every(({ text }) => /^\+|^-[uIR]$/.test(text)) }),
];
