/** From host code, cuda-gdb reads zeros through a device pointer unless a cast says where it points. */

/** A variable with its members and elements, unless its address is being taken. */
const PATH = /"(?:\\.|[^"\\])*"|(?<![\w.@$:]|->|(?:^|[(,])\s*&\s*)[A-Za-z_]\w*(?:(?:\.|->|::)\w+|\[[^[\]]*\])*/g;
const PIECE = /^[\w:]+|(?:\.|->)[\w:]+|\[[^\]]*\]/g;

/** The cast for a value of a type that gdb has printed, if that is a plain pointer. */
export function castToGpu(expression: string, type: string): string | undefined {
  const target = /^([^@*(]+\*) ?(const|restrict|__restrict__| )*$/.exec(type)?.[1];
  return target && `((@global ${target.replace(/\b(const|volatile) /g, '')})(${expression}))`;
}

/** `cast` gives what to read in place of a device pointer, and undefined for any other value. */
export async function withAddressSpaces(
  expression: string,
  cast: (value: string) => Promise<string | undefined>,
): Promise<string> {
  const readable = new Map<string, string>();
  for (const [path] of expression.matchAll(PATH)) {
    if (path.startsWith('"')) continue;
    let prefix = '';
    for (const [piece] of path.matchAll(PIECE)) {
      prefix += piece.startsWith('[') ? `[${await withAddressSpaces(piece.slice(1, -1), cast)}]` : piece;
      prefix = (await cast(prefix)) ?? prefix;
    }
    readable.set(path, prefix);
  }
  return expression.replace(PATH, (path) => readable.get(path) ?? path);
}
