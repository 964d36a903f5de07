/** The sizes in the brackets of a parameter such as `float m[4][N]`. */
import { Constants } from '../../check/host-code/constants';
import { HostCode } from '../../check/host-code/host-code';
import { readPreprocessed } from '../../source/preprocessed';
import { expand, type Aliases } from './c-types';

function valueOf(words: string[]): number | undefined {
  const { tokens } = readPreprocessed(`# 1 "size"\n${words.join(' ').replace(/([<>]) \1/g, '$1$1')}`);
  return new Constants(new HostCode(tokens)).scalar({ first: 0, last: tokens.length - 1 })?.value;
}

/** Each is a number if it can be worked out, and else as written. Undefined if the first is left open. */
export function declaredSizes(words: string[], aliases: Aliases, parameterNames: string[]): string[] | undefined {
  const written = Array.from(words.join(' ').matchAll(/(?<!\[ )\[ ([^[\]]*)\]/g), ([, size = '']) =>
    size.replace(/\b(static|const|_*restrict_*) /g, '').trim(),
  );
  if (!written[0]) return undefined;
  return written.map((size) => String(valueOf(expand(size.split(' '), aliases, parameterNames)) ?? size));
}
