import fc from 'fast-check';

/** A tool's log as a crash, a full disk or another version might leave it: lines lost, repeated, cut or garbled. */
export function mutationsOf(logs: string[]): fc.Arbitrary<string> {
  const edit = fc.tuple(fc.nat(), fc.nat(), fc.constantFrom('drop', 'repeat', 'cut', 'garble'), fc.string());
  return fc.tuple(fc.constantFrom(...logs), fc.array(edit, { minLength: 1, maxLength: 5 })).map(([log, edits]) => {
    const lines = log.split('\n');
    for (const [row, column, kind, noise] of edits) {
      const line = lines[row % lines.length] ?? '';
      const at = column % (line.length + 1);
      const garbled = line.slice(0, at) + noise + line.slice(at + 1);
      const replaced = { drop: [], repeat: [line, line], cut: [line.slice(0, at)], garble: [garbled] }[kind];
      lines.splice(row % lines.length, 1, ...replaced);
    }
    return lines.join('\n');
  });
}
