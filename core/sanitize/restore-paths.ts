/**
 * Device code has each byte of a path beyond ASCII as an octal escape. compute-sanitizer takes the backslashes for
 * separators and merges them with real ones, so `/tmp/é` and `/tmpé` both come out as `/tmp/303/251`.
 */

/** A character of two, three or four bytes, or a quotation mark. */
const ESCAPED = /((?:\/3[0-3][0-7]|\/3[45][0-7]\/2[0-7]{2}|\/36[0-7](?:\/2[0-7]{2}){2})\/2[0-7]{2}|\/")/;

function unescape(escapes: string): string {
  const bytes = escapes.split('/').slice(1);
  return Buffer.from(bytes.map((octal) => (octal === '"' ? 0x22 : parseInt(octal, 8)))).toString();
}

/** Only the disk can tell which of the characters began a name. */
function search(
  found: string,
  [escapes, plain = '', ...rest]: string[],
  exists: (file: string) => boolean,
): string | undefined {
  if (escapes === undefined) return exists(found) ? found : undefined;
  const text = unescape(escapes) + plain;
  return (
    (found === '' || exists(found) ? search(`${found}/${text}`, rest, exists) : undefined) ??
    search(found + text, rest, exists)
  );
}

/** A place that cannot be restored is taken out, which leaves the finding to the next frame. */
export function restorePaths(log: string, exists: (file: string) => boolean): string {
  const known = new Map<string, string | undefined>();
  return log.replace(/ in ((?:\/|[A-Za-z]:).*):(\d+)/g, (place, file: string, line: string) => {
    if (!ESCAPED.test(file)) return place;
    const [start = '', ...parts] = file.split(ESCAPED);
    if (!known.has(file)) known.set(file, exists(file) ? file : search(start, parts, exists));
    return known.get(file) ? ` in ${known.get(file)}:${line}` : '';
  });
}
