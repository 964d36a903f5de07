import { z } from 'zod';
import { ELEMENT_TYPES } from './frame';
import { t } from './i18n';

const sizesError = t`Expected one to three whole numbers from 1, such as [16, 16]`;
const sizes = z
  .array(z.int(sizesError).min(1, sizesError).max(0xffff_ffff, sizesError), sizesError)
  .min(1, sizesError)
  .max(3, sizesError);

export const launchNameSchema = z
  .string()
  .regex(/^[A-Za-z]\w*$/, t`A launch name is a C++ identifier: a letter, then letters, digits or _`)
  .regex(
    /^(?!(and|auto|bool|break|case|char|class|const|default|delete|do|double|export|float|for|if|inline|int|long|new|not|or|private|public|register|short|signed|static|switch|template|this|union|unsigned|virtual|void|while|xor)$)/,
    t`A launch cannot be named by a C++ keyword`,
  );

const BINDINGS = ['time', 'frame', 'mouse', 'mouseX', 'mouseY', 'mouseDown'] as const;
export const FILLS = ['zeros', 'random', 'ramp'] as const;

const valueSchema = z.union([z.number(), z.boolean(), z.array(z.number()).min(1)]);

const argumentSchema = z
  .strictObject({
    value: valueSchema.describe(t`A number, or a list for a vector, an array or a struct.`),
    min: z.number().describe(t`The slider's left end, or the least value of a random or ramp fill.`),
    max: z.number().describe(t`The slider's right end, or the greatest value of a random or ramp fill.`),
    bind: z.enum(BINDINGS).describe(t`Takes its value from the clock or the pointer.`),
    type: z.enum(ELEMENT_TYPES).describe(t`Must match the kernel's. Needed only for a struct or void.`),
    channels: z
      .int()
      .min(1)
      .max(4096)
      .describe(t`Numbers for each element of the shape.`),
    shape: sizes.describe(t`A buffer's width, height and depth.`),
    fill: z.enum(FILLS).describe(t`What it starts with.`),
    seed: z
      .int()
      .min(0)
      .max(0xffff_ffff)
      .describe(t`For a random fill.`),
    file: z
      .string()
      .min(1)
      .describe(t`An image or .npy file that it starts with.`),
    from: z.string().describe(t`The buffer whose result it takes for the next frame, which may be itself.`),
    show: z.boolean().describe(t`Whether the viewer shows it. By default, it shows what the kernel may write.`),
  })
  .partial();

const writtenArgumentSchema = z.union([argumentSchema, valueSchema], t`Expected a number, a list, or {"shape": [...]}`);
export const argumentsSchema = z.record(
  z.string().regex(/^[A-Za-z_]\w*(::[A-Za-z_]\w*)*$/, t`Expected a C++ name`),
  writtenArgumentSchema,
);
export type Argument = z.infer<typeof argumentSchema>;
export type WrittenArgument = z.infer<typeof writtenArgumentSchema>;

export const argumentOf = (written: WrittenArgument): Argument =>
  typeof written === 'object' && !Array.isArray(written) ? written : { value: written };

const macroName = z.string().regex(/^[A-Za-z_]\w*$/, t`Expected the name of a macro`);
const macroValue = z.union([z.number(), z.string().regex(/^[^\n\r\0]+$/, t`Expected one line of text`)]);

export const sweepSchema = z
  .strictObject({
    blocks: z
      .array(
        z
          .array(z.union([z.int().min(1), macroName]))
          .min(1)
          .max(3),
      )
      .min(1)
      .describe(t`Block shapes. A size may be the name of a swept define.`),
    maxRegisters: z
      .array(z.int().min(0).max(255))
      .min(1)
      .describe(t`Register limits. 0 is none.`),
    defines: z.record(macroName, z.array(macroValue).min(1)).describe(t`The values to try for each macro.`),
    tolerance: z
      .number()
      .min(0)
      .describe(t`How far a floating-point result may be from the baseline's, relatively.`),
    repeats: z
      .int()
      .min(1)
      .max(1000)
      .describe(t`Timed launches of each variant.`),
  })
  .partial();
export type Sweep = z.infer<typeof sweepSchema>;

export const launchSchema = z.strictObject({
  kernel: z
    .string()
    .describe(t`The kernel that this launch is for.`)
    .optional(),
  grid: z
    .union(
      [sizes, z.strictObject({ cover: sizes })],
      t`Expected one to three whole numbers from 1, such as [16, 16], or {"cover": [1000, 1000]}`,
    )
    .describe(t`Blocks in x, y and z, or {"cover": [x, y, z]} for as many blocks as cover that many threads.`)
    .optional(),
  block: sizes.describe(t`Threads per block in x, y and z.`).optional(),
  sharedBytes: z
    .int()
    .min(0)
    .max(0xffff_ffff)
    .describe(t`Dynamic shared memory per block.`)
    .optional(),
  source: z
    .string()
    .min(1)
    .describe(t`The file that defines the kernel, if several do.`)
    .optional(),
  arguments: argumentsSchema.describe(t`What the Lab passes, by the name of the kernel's parameter.`).optional(),
  constants: argumentsSchema.describe(t`What the Lab puts in __constant__ variables, by name.`).optional(),
  timeoutSeconds: z
    .number()
    .positive()
    .max(86_400)
    .describe(t`When the Lab stops a kernel as endless.`)
    .optional(),
  tune: sweepSchema.describe(t`What the tuner tries.`).optional(),
});

/** A layer may set any of the fields; the rest are inherited. */
export type WrittenLaunch = z.infer<typeof launchSchema>;
export type Launch = Required<Pick<WrittenLaunch, 'kernel' | 'grid' | 'block' | 'sharedBytes'>>;
/** With what only the Lab and the tuner use. */
export type LabLaunch = Launch & WrittenLaunch;
export type Dimensions = [x: number, y: number, z: number];

export const DEFAULT_LAUNCH: Launch = { kernel: '', grid: [1], block: [256], sharedBytes: 0 };

export function dimensions([x = 1, y = 1, z = 1]: readonly number[]): Dimensions {
  return [x, y, z];
}

export function gridBlocks({ grid, block }: Launch): Dimensions {
  if (Array.isArray(grid)) return dimensions(grid);
  return dimensions(grid.cover.map((threads, axis) => Math.ceil(threads / (block[axis] ?? 1))));
}
