import { readFile } from 'node:fs/promises';
import { InvalidArgumentError, type Command } from 'commander';
import { decodeArrayFile } from '../../core/frames/array-file';
import type { Comparison, Mismatch } from '../../core/interop/python/compare';
import { UserError } from '../../core/user-error';
import type { Frame } from '../../protocol/frame';
import { arrayToFrame } from '../../protocol/frame-array';
import { DEFAULT_TOLERANCE } from '../../protocol/frame-tolerance';
import { listed, plural, t } from '../../protocol/i18n';
import { figure } from '../../protocol/words';
import { wholeNumber } from '../arguments';
import { withBuildOptions } from '../build-options';
import { printJson } from '../terminal';
import { buildAndRun, type RunFlags } from './run';

interface CompareFlags extends RunFlags {
  name?: string;
  rtol: number;
  atol: number;
}

function tolerance(text: string): number {
  if (text.trim() !== '' && Number(text) >= 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError(t`Expected a number from 0, such as 1e-4.`);
}

const readArray = async (file: string) => decodeArrayFile(await readFile(file), file);

/** Undefined if the build failed, which has been reported. */
async function lastFrameOf(target: string, flags: CompareFlags): Promise<Frame | undefined> {
  const shown: { last?: Frame; names: Set<string> } = { names: new Set() };
  const onFrame = (frame: Frame) => {
    shown.names.add(`"${frame.name}"`);
    if (frame.name === (flags.name ?? frame.name)) shown.last = frame;
  };
  const status = await buildAndRun(target, [], { ...flags, onFrame, divertOutput: true, explain: true });
  if (status === undefined) return undefined;
  if (status !== 0)
    throw new UserError('program-failed', t`The program exited with status ${status}, so nothing was compared.`);
  if (shown.last) return shown.last;
  throw new UserError(
    'no-frame',
    flags.name === undefined ? t`The program showed nothing.` : t`The program showed nothing named "${flags.name}".`,
    {
      fix: shown.names.size > 0 ? t`Choose from: ${listed([...shown.names])}.` : t`Pass its result to warpbench::show.`,
    },
  );
}

function comparisonText({ ok, values, mismatches, first, worst }: Comparison, { rtol, atol }: CompareFlags): string {
  const limits = t`rtol ${rtol} and atol ${atol}`;
  if (ok) return t`All ${plural(values, '# value', '# values')} agree within ${limits}.`;
  const line = ({ index, actual, expected }: Mismatch) => t`[${index.join(', ')}] is ${actual}, expected ${expected}`;
  return [
    t`${figure(mismatches)} of ${plural(values, '# value', '# values')} differ by more than ${limits}.`,
    ...first.map((one) => `  ${line(one)}`),
    ...(worst && mismatches > 1 ? [t`Worst: ${line(worst)}`] : []),
  ].join('\n');
}

async function compare(target: string, referenceFile: string, flags: CompareFlags): Promise<void> {
  const reference = await readArray(referenceFile);
  const frame = /\.npy$/i.test(target) ? arrayToFrame(await readArray(target), '') : await lastFrameOf(target, flags);
  if (!frame) return;
  const { compareWithReference } = await import('../../core/interop/python/compare');
  const comparison = compareWithReference(frame, reference, { relative: flags.rtol, absolute: flags.atol });
  if (flags.json) printJson(comparison);
  else console.log(comparisonText(comparison, flags));
  process.exitCode = comparison.ok ? 0 : 1;
}

export function addCompareCommand(program: Command): void {
  withBuildOptions(program.command('compare'))
    .description(t`compare the last array that a program shows, or a .npy file, with a reference`)
    .argument('<reference>', t`a .npy file or an image`)
    .option('--name <name>', t`the name that the program shows the array under`)
    .option('--rtol <number>', t`the relative tolerance, as in numpy.allclose`, tolerance, DEFAULT_TOLERANCE.relative)
    .option('--atol <number>', t`the absolute tolerance`, tolerance, DEFAULT_TOLERANCE.absolute)
    .option('--max-frames <count>', t`end the program after this many frames`, wholeNumber(1))
    .action(compare);
}
