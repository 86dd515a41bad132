export const WILDCARD = /[*?[]/;

/** A test for the shell pattern, as `case` and `find -name` read it: `*` also matches slashes and leading dots. */
export function wildcardTest(pattern: string, { ignoreCase = false } = {}): (text: string) => boolean {
  const plain = (text: string) => (ignoreCase ? text.toLowerCase() : text).replaceAll("/", "\x01");
  const glob = new Bun.Glob(
    plain(pattern)
      .replace(/\*+/g, "*")
      .replace(/^!|[{}]/g, "\\$&"),
  );
  return (text) => glob.match(plain(text));
}
