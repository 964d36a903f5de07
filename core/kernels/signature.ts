/**
 * `filters::shift<int, -1>` for `void filters::shift<int, (int)-1>(const int *, T1 *)`, which is how NVIDIA's tools
 * name a function.
 */
export function nameInSignature(signature: string): string {
  let [end, depth] = [signature.length, 0];
  if (signature.endsWith(')')) {
    do {
      const character = signature[--end];
      depth += character === ')' ? 1 : character === '(' ? -1 : 0;
    } while (depth > 0 && end > 0);
  }
  return signature
    .slice(0, end || undefined)
    .replace(/^void /, '')
    .replace(/(?:<?unnamed>|\(anonymous namespace\))::/g, '')
    .replace(/\(bool\)([01])/g, (_, value) => String(value === '1'))
    .replace(/\([a-z ]+\)(?=-?\d)/g, '');
}
