/** A sweep as it is typed, on the command line or in the Tuner. Empty text gives undefined, and wrong text throws. */
import { t } from './i18n';
import { sweepSchema, type Sweep } from './launch';

const words = (text: string) => text.split(/[\s,]+/).filter(Boolean);
const numberOrText = (text: string) => (String(Number(text)) === text ? Number(text) : text);

function checked<Key extends keyof Sweep>(key: Key, text: string, value: unknown, example: string): Sweep[Key] {
  if (!text.trim()) return undefined;
  const { data } = sweepSchema.safeParse({ [key]: value });
  if (!data) throw new Error(t`Expected something like ${example}.`);
  return data[key];
}

export const parseBlocks = (text: string): Sweep['blocks'] =>
  checked(
    'blocks',
    text,
    words(text).map((shape) => shape.split(/(?<=[\dA-Z])x(?=[\dA-Z])/).map(numberOrText)),
    '16x16, 32x8',
  );

export const parseLimits = (text: string): Sweep['maxRegisters'] =>
  checked('maxRegisters', text, words(text).map(numberOrText), '0, 32, 64');

export function parseDefines(text: string): Sweep['defines'] {
  const entries = text
    .trim()
    .split(/(?<![\s;])[\s;]+(?=\w+=)/)
    .map((part) => /^(\w+)=(.*)/.exec(part) ?? []);
  const defines = Object.fromEntries(
    entries.map(([, name = '', values = '']) => [name, words(values).map(numberOrText)]),
  );
  return checked('defines', text, defines, 'TILE=8,16 UNROLL=1,4');
}

export const formatSweep = ({ blocks = [], maxRegisters = [], defines = {} }: Sweep) => ({
  blocks: blocks.map((block) => block.join('x')).join(', '),
  maxRegisters: maxRegisters.join(', '),
  defines: Object.entries(defines)
    .map(([name, values]) => `${name}=${values.join(',')}`)
    .join(' '),
});
