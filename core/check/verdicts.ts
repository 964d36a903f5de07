/** What is wrong with a launch or a kernel. A false error is worse than a missed one. */
import { ARCHITECTURES, findArchitecture, MAX_THREADS_PER_BLOCK, WARP_SIZE } from '../../protocol/architectures';
import type { Architecture } from '../../protocol/architectures';
import type { KernelResources } from '../../protocol/build';
import type { Diagnostic } from '../../protocol/diagnostic';
import { plural, t } from '../../protocol/i18n';
import { formatSizes, idleShare, largestBlockOf, launchFault, product, shapeFault } from '../../protocol/launch-faults';
import type { LaunchFault } from '../../protocol/launch-faults';
import { percent } from '../../protocol/occupancy';
import { figure } from '../../protocol/words';
import type { PreparedBuild } from '../build/prepare';
import type { FoundLaunch } from './launches';

const MOST_SHARED_BYTES = Math.max(...ARCHITECTURES.map((gpu) => gpu.maxSharedBytesPerBlock));
const WASTEFUL_IDLE_SHARE = 0.25;

export interface Target {
  gpu: Architecture;
  kernels: KernelResources[];
}

export function targetsOf({ kernels, view }: FoundLaunch, { context }: PreparedBuild): Target[] {
  const { settings } = view?.unit ?? context;
  const isGuess =
    context.toolchain.gpus.length === 0 &&
    !context.toolchain.toolkit?.chosenArchitecture &&
    settings['cuda.architectures'].every((name) => name === 'auto');
  return [...new Set(kernels.map(({ arch }) => arch))].flatMap((name) => {
    const known = findArchitecture(name);
    // How much shared memory there is cannot be held against a program whose GPU is not settled.
    const gpu = known && (isGuess || view?.adapts) ? { ...known, maxSharedBytesPerBlock: MOST_SHARED_BYTES } : known;
    return gpu ? [{ gpu, kernels: kernels.filter(({ arch }) => arch === name) }] : [];
  });
}

/** The most threads that fit whichever kernel it starts, on every architecture. */
export function largestBlockFor(launch: FoundLaunch, build: PreparedBuild): number {
  const limits = targetsOf(launch, build).flatMap(({ gpu, kernels }) => kernels.map((one) => largestBlockOf(one, gpu)));
  return Math.min(...limits, MAX_THREADS_PER_BLOCK);
}

/** Where the instantiation is not certain, a launch fails only if it fails for all of them. */
export function faultOf(launch: FoundLaunch, build: PreparedBuild): LaunchFault | undefined {
  const faults = targetsOf(launch, build).map(({ gpu, kernels }) => {
    const each = kernels
      .toSorted((a, b) => a.registers - b.registers)
      .map((one) => launchFault(launch.sizes, one, gpu));
    return each.every(Boolean) ? each[0] : undefined;
  });
  return shapeFault(launch.sizes) ?? faults.find(Boolean);
}

export function judgeLaunch(launch: FoundLaunch, build: PreparedBuild): Diagnostic | undefined {
  const { place, sizes, site, spelling } = launch;
  const fault = faultOf(launch, build);
  if (fault) {
    const severity = site?.runs === 'guarded' ? 'warning' : 'error';
    return {
      ...place,
      severity,
      code: fault.code,
      message: t`\`${spelling}\` cannot launch ${fault.reason}`,
      fix: fault.fix,
    };
  }
  const threads = product(sizes.block);
  if (threads === undefined) {
    const largest = largestBlockFor(launch, build);
    if (largest >= MAX_THREADS_PER_BLOCK) return undefined;
    const message = t`The block size is not known until the program runs. \`${spelling}\` fits blocks of up to ${figure(largest)} threads.`;
    return { ...place, severity: 'note', code: 'launch-largest-block', message };
  }
  // A single block is not run for speed.
  if (idleShare(threads) < WASTEFUL_IDLE_SHARE || product(sizes.grid) === 1) return undefined;
  const block =
    threads === sizes.block[0]
      ? t`${plural(threads, '# thread', '# threads')}`
      : t`${formatSizes(sizes.block)} threads`;
  return {
    ...place,
    severity: 'warning',
    code: 'launch-idle-lanes',
    message: t`Threads run in warps of ${WARP_SIZE}, so blocks of ${block} leave ${percent(idleShare(threads))} of each block's lanes idle.`,
    fix: t`Make the block a multiple of ${WARP_SIZE} threads, such as 256 or 16 x 16, and index with threadIdx.`,
  };
}

/** One for each kernel, on its worst architecture. Debug code spills by design. */
export function spillWarnings(kernels: KernelResources[], { configured }: PreparedBuild): Diagnostic[] {
  const spilling = kernels
    .filter(({ spillStoreBytes, file }) => spillStoreBytes > 0 && !configured.settingsOf(file)['cuda.debugInfo'])
    .sort((a, b) => a.spillStoreBytes - b.spillStoreBytes);
  return [...new Map(spilling.map((kernel) => [kernel.symbol, kernel])).values()].map((kernel) => ({
    file: kernel.file,
    line: kernel.line,
    severity: 'warning',
    code: 'register-spill',
    message: t`\`${kernel.name}\` uses ${kernel.registers} registers on ${kernel.arch}, and spills ${figure(kernel.spillStoreBytes)} bytes to slower memory.`,
    fix: t`Keep fewer values live at once, also across calls that are not inlined, or allow more registers and use a smaller block.`,
  }));
}
