/**
 * The variable at an offset in a line, with what leads to it: `a.b[i].c` for its `c`. It never holds a call or an
 * assignment, so reading it changes nothing.
 */
export function expressionAt(line: string, offset: number): { text: string; start: number } | undefined {
  const end = offset + (/^\w*/.exec(line.slice(offset))?.[0].length ?? 0);
  const before = line.slice(Math.max(0, end - 200), end);
  const text = /(?<!\w)[A-Za-z_]\w*(?:(?:\[(?:[\w.*/% ]|\+(?!\+)|-(?!-))+\])*(?:\.|->|::)[A-Za-z_]\w*)*$/.exec(
    before,
  )?.[0];
  const start = end - (text?.length ?? 0);
  const isPartOfMore = /(\.|->)$/.test(line.slice(0, start)) || /^\s*(\(|<<<)/.test(line.slice(end));
  return text && !isPartOfMore && !line.slice(0, start).includes('//') ? { text, start } : undefined;
}
