import { z } from 'zod';
import type { Device } from './build';
import type { Diagnostic, PropertyChange } from './diagnostic';
import { pathSchema } from './files';
import type { ElementType, Frame } from './frame';
import { t } from './i18n';
import { argumentsSchema, launchNameSchema, type Argument, type LabLaunch } from './launch';
import { selectionSchema, type PageAddress } from './project';
import { request } from './request';

/** A parameter or a constant, as the compiler sees it. For a pointer, the rest is about what it points to. */
export interface Slot {
  name: string;
  group: 'arguments' | 'constants';
  isPointer: boolean;
  isConst: boolean;
  /** Of each number in it. Undefined for a struct or void. */
  type?: ElementType;
  isBoolean: boolean;
  holdsPointer: boolean;
  elementBytes: number;
  /** More than 1 for an array. */
  elements: number;
}

/** Where a field of a launch is written, so that an edit there takes effect. */
export interface Home {
  address: PageAddress;
  keyPath: string[];
}

export interface LabSetup {
  device: Device;
  launch: LabLaunch;
  homes: Record<keyof LabLaunch, Home>;
  /** Undefined until the kernel has compiled. */
  slots?: Slot[];
  compiler?: 'NVRTC' | 'nvcc' | 'C++';
  compileMs?: number;
  /** Names the compiled code and the launch's sizes. */
  version?: string;
}

/** In milliseconds. The spread is from the first quartile to the third. */
export interface Timing {
  device: Device['kind'];
  medianMs: number;
  lowMs: number;
  highMs: number;
  repeats: number;
}

export interface LabResult {
  ok: boolean;
  setup?: LabSetup;
  frames: Frame[];
  diagnostics: Diagnostic[];
  /** What the kernel printed. */
  output: string;
}

export const FRAMES_PER_SECOND = 60;

const inputsSchema = z.object({
  frame: z.int().min(0),
  timeSeconds: z.number(),
  /** In pixels of the picture. */
  mouse: z.object({ x: z.number(), y: z.number(), isDown: z.boolean() }),
  /** Sliders that have moved since the sheet was read. */
  changed: z.object({ arguments: argumentsSchema, constants: argumentsSchema }).partial(),
});
export type Inputs = z.infer<typeof inputsSchema>;

export const FIRST_INPUTS: Inputs = { frame: 0, timeSeconds: 0, mouse: { x: 0, y: 0, isDown: false }, changed: {} };

export const isAnimated = ({ bind, from }: Argument): boolean =>
  bind === 'time' || bind === 'frame' || from !== undefined;

export interface Variant {
  block: number[];
  maxRegisters: number;
  defines: Record<string, string>;
}

export interface Trial extends Variant {
  status: 'ok' | 'skipped' | 'wrong' | 'crashed' | 'not-compiled';
  /** Why it is not `ok`. */
  reason?: string;
  registers?: number;
  timing?: Timing;
  /** The Slurm job that ran it. */
  job?: string;
}

export interface TuneResult {
  device: Device;
  baseline: Trial;
  /** Fastest first, and then those with no time. */
  trials: Trial[];
  /** Only if one is faster than the baseline by more than their spread. */
  winner?: Trial;
  /** What writes the winner into the sheet. */
  changes: PropertyChange[];
  compiles: number;
  elapsedMs: number;
}

export const formatMs = (ms: number): string =>
  ms < 1 ? `${Number((ms * 1000).toPrecision(3))} µs` : `${Number(ms.toPrecision(3))} ms`;

export const timingSource = (device: Device['kind']): string =>
  device === 'gpu' ? t`GPU time, from CUDA events` : t`CPU time, which says nothing about a GPU`;

export const describeTiming = ({ medianMs, lowMs, highMs, repeats }: Timing): string =>
  t`${formatMs(medianMs)} (middle half of ${repeats}: ${formatMs(lowMs)} to ${formatMs(highMs)})`;

/** Why a trial has no time. */
export const STATUS_WORDS = {
  skipped: t`Cannot launch`,
  wrong: t`Wrong result`,
  crashed: t`Crashed`,
  'not-compiled': t`Does not compile`,
  ok: '',
};

export function describeVariant({ block, maxRegisters, defines }: Variant): string {
  const macros = Object.entries(defines).map(([name, value]) => `${name}=${value}`);
  return [block.join(' x '), ...(maxRegisters > 0 ? [t`limit ${maxRegisters}`] : []), ...macros].join(', ');
}

const sourcesSchema = selectionSchema.extend({ drafts: z.array(z.tuple([pathSchema, z.string()])) });
const subjectSchema = sourcesSchema.extend({ folder: pathSchema, launch: launchNameSchema });

export const labRequests = {
  /** Finds the launch for a kernel, and gives the edits that make it complete. */
  'lab.propose': request(
    sourcesSchema.extend({
      folder: pathSchema,
      file: pathSchema,
      kernel: z.string(),
      launch: launchNameSchema.optional(),
    }),
  ).returns<{ launch: string; changes: PropertyChange[] }>(),
  /** With `subject`, sources and sheets are read again first. Null if it was interrupted. */
  'lab.frame': request(
    z.object({ subject: subjectSchema.optional(), inputs: inputsSchema }),
  ).returns<LabResult | null>(),
  /** Times the last frame's launch. Null if another request came first. */
  'lab.measure': request(z.void()).returns<Timing | null>(),
  /** Gives up a slow compile or kernel, because the text has changed. */
  'lab.interrupt': request(z.void()).returns(),
  'lab.stop': request(z.void()).returns(),
  'tune.run': request(subjectSchema).returns<TuneResult | null>(),
  'tune.cancel': request(z.void()).returns(),
};

export interface LabEvents {
  'tune.progress': { trial: Trial; total: number };
}
