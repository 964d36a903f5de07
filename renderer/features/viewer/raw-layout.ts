import { ELEMENT_TYPES, elementBytes, type ElementType } from '../../../protocol/frame';
import { rawFileBytes, rawLayoutSchema, rawRowBytes, type RawLayout } from '../../../protocol/frame-files';
import { plural, t } from '../../../protocol/i18n';
import { figure } from '../../../protocol/words';

export const NUMBER_FIELDS = {
  width: t`Width`,
  height: t`Height`,
  depth: t`Slices`,
  channels: t`Channels`,
  offsetBytes: t`Skip bytes`,
  pitchBytes: t`Pitch in bytes`,
} as const;

const TYPE_BY_BYTES: Record<number, ElementType> = { 2: 'u16', 4: 'f32', 8: 'f64', 12: 'f32', 16: 'f32' };

function typeInName(name: string): ElementType | undefined {
  const [, kind = '', bits] = /(?<![a-z])(u|i|f|uint|int|float)(\d+)(?!\d)/i.exec(name) ?? [];
  return ELEMENT_TYPES.find((type) => type === `${kind[0]?.toLowerCase()}${bits}`);
}

/** A first proposal for the form: from a name such as `head_256x256x64_uint16.raw`, or else a square, or else a list. */
export function guessLayout(name: string, fileBytes: number): RawLayout {
  const named = typeInName(name);
  const sizes = /\d+x\d+(x\d+)?/i.exec(name)?.[0].split(/x/i).map(Number);
  const side = (named ? [elementBytes(named)] : [4, 1, 3, 2])
    .map((bytes) => Math.sqrt(fileBytes / bytes))
    .find((root) => root > 0 && Number.isInteger(root));
  const listType = named ?? (fileBytes % 4 === 0 ? 'f32' : 'u8');
  const [width = 1, height = 1, depth = 1] =
    sizes ?? (side ? [side, side] : [Math.floor(fileBytes / elementBytes(listType)) || 1]);
  const pixelBytes = fileBytes / (width * height * depth);
  const type = named ?? TYPE_BY_BYTES[pixelBytes] ?? 'u8';
  const channels = [2, 3, 4].find((each) => each * elementBytes(type) === pixelBytes) ?? 1;
  return { width, height, depth, channels, type, offsetBytes: 0, pitchBytes: 0, isBigEndian: false };
}

const VERDICTS = {
  file: {
    tooSmall: (needed: string, has: string) => t`This needs ${needed}, and the file has ${has}.`,
    leaves: (rest: string, all: string) => t`This leaves ${rest} of the file's ${all}.`,
    usesAll: (all: string) => t`This uses all of the file's ${all}.`,
  },
  memory: {
    tooSmall: (needed: string, has: string) => t`This needs ${needed}, and there are ${has}.`,
    leaves: (rest: string, all: string) => t`This leaves ${rest} of the ${all}.`,
    usesAll: (all: string) => t`This uses all of the ${all}.`,
  },
};
export type Holder = keyof typeof VERDICTS;

/** How the layout sits with the bytes, in a sentence. */
export function judgeLayout(
  layout: RawLayout,
  bytes: number,
  holder: Holder = 'file',
): { fits: boolean; text: string } {
  const [field] = rawLayoutSchema.safeParse(layout).error?.issues[0]?.path ?? [];
  if (field) {
    const name = NUMBER_FIELDS[field as keyof typeof NUMBER_FIELDS];
    const least = String(field).endsWith('Bytes') ? 0 : 1;
    return {
      fits: false,
      text: field === 'channels' ? t`${name} must be 1 to 4.` : t`${name} must be a whole number, ${least} or more.`,
    };
  }
  if (layout.pitchBytes > 0 && layout.pitchBytes < rawRowBytes(layout))
    return {
      fits: false,
      text: t`The pitch is less than a row of ${plural(rawRowBytes(layout), '# byte', '# bytes')}.`,
    };
  const needed = rawFileBytes(layout);
  const { tooSmall, leaves, usesAll } = VERDICTS[holder];
  if (needed > bytes) return { fits: false, text: tooSmall(t`${plural(needed, '# byte', '# bytes')}`, figure(bytes)) };
  const all = t`${plural(bytes, '# byte', '# bytes')}`;
  return { fits: true, text: needed < bytes ? leaves(figure(bytes - needed), all) : usesAll(all) };
}
