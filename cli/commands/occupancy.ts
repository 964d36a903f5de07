import { InvalidArgumentError, type Command } from 'commander';
import {
  ARCHITECTURES,
  findArchitecture,
  MAX_REGISTERS_PER_THREAD,
  type Architecture,
} from '../../protocol/architectures';
import { listed, plural, t } from '../../protocol/i18n';
import { largestBlockOf, launchFault } from '../../protocol/launch-faults';
import { describeOccupancy, occupancyOf } from '../../protocol/occupancy';
import { wholeNumber } from '../arguments';
import { printJson } from '../terminal';

interface OccupancyFlags {
  arch: Architecture;
  registers: number;
  threads: number;
  shared: number;
  optIn?: boolean;
  json?: boolean;
}

function architecture(text: string): Architecture {
  const found = /^(sm_|compute_)?\d+(\.\d|[af])?$/.test(text) && findArchitecture(text.replace('.', ''));
  if (found) return found;
  throw new InvalidArgumentError(t`Choose from ${listed(ARCHITECTURES.map(({ name }) => name))}.`);
}

function calculate({ arch: gpu, registers, threads, shared: sharedBytes, optIn, json }: OccupancyFlags): void {
  const kernel = { registers, sharedBytes: 0 };
  const launch = { grid: [1], block: [threads], sharedBytes, optInBytes: optIn ? Infinity : undefined };
  const fault = launchFault(launch, kernel, gpu);
  const fitted = occupancyOf({ threads, registers, sharedBytes }, gpu);
  const result = fault ? { ...fitted, activeBlocksPerSm: 0, activeWarpsPerSm: 0, occupancy: 0, limiters: [] } : fitted;
  const message = fault
    ? t`A kernel cannot launch ${fault.reason} ${fault.fix}`
    : t`${describeOccupancy(result)}: ${plural(result.activeBlocksPerSm, '# block', '# blocks')} and ${result.activeWarpsPerSm} of ${gpu.maxWarps} warps on each SM.`;
  if (json) printJson({ launchable: !fault, ...result, largestBlock: largestBlockOf(kernel, gpu), message });
  else console.log(message);
}

export function addOccupancyCommand(program: Command): void {
  program
    .command('occupancy')
    .description(t`say whether a block can launch, and how many fit on a multiprocessor`)
    .requiredOption('--arch <arch>', t`such as sm_90`, architecture)
    .requiredOption('--registers <count>', t`for each thread`, wholeNumber(0, MAX_REGISTERS_PER_THREAD))
    .requiredOption('--threads <count>', t`in a block`, wholeNumber(1))
    .option('--shared <bytes>', t`shared memory of a block, static and dynamic`, wholeNumber(0), 0)
    .option('--opt-in', t`the kernel has opted in to more than 48 KiB of shared memory`)
    .option('--json', t`print the result as JSON`)
    .action(calculate);
}
