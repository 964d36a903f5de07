/** Says why a kernel could not launch or did not finish. */
import { findArchitecture } from '../../protocol/architectures';
import type { Diagnostic } from '../../protocol/diagnostic';
import { listed, sentences, t, tAs } from '../../protocol/i18n';
import { dimensions, gridBlocks, type Launch } from '../../protocol/launch';
import { formatSizes, launchFault, shapeFault, type KernelNeeds } from '../../protocol/launch-faults';
import { largestBlock } from '../../protocol/occupancy';
import { figure } from '../../protocol/words';
import { adviceOnCpuFinding } from '../diagnostics/cpu-finding-advice';
import { explainMessage } from '../diagnostics/explain';
import { parseLog } from '../diagnostics/parse-log';
import type { BufferPlan } from './arguments';
import type { DeviceBuffer } from './device-buffer';
import { ENTRY_FILE } from './entry';
import { LabFailure } from './failure';
import type { Subject } from './subject';

const BOUNDS_FIX = t`Test the index before using it, or give the buffer a larger "shape".`;

/** As far as the host leaves unmapped around each buffer. */
const GAP_BYTES = 16 * 2 ** 30;

const failure = ({ place }: Subject, details: Pick<Diagnostic, 'code' | 'message' | 'cause' | 'fix'>) =>
  new LabFailure([{ ...place, severity: 'error', ...details }]);

/** Without `kernel`, only what no kernel could launch with is refused. */
export function refuseLaunch(subject: Subject, launch: Launch, kernel?: KernelNeeds): void {
  const { device, context } = subject.build;
  const sizes = {
    grid: gridBlocks(launch),
    block: dimensions(launch.block),
    sharedBytes: launch.sharedBytes,
    optInBytes: Infinity,
  };
  const gpu = device.kind === 'gpu' ? findArchitecture(`sm_${context.toolchain.gpus[0]?.architecture}`) : undefined;
  // The driver's limit is the lower of the launch bounds and what the registers allow.
  const isBounded = gpu && kernel?.maxThreads && kernel.maxThreads < largestBlock(kernel.registers, gpu);
  const fault =
    gpu && kernel
      ? launchFault(sizes, isBounded ? kernel : { ...kernel, maxThreads: undefined }, gpu)
      : shapeFault(sizes);
  if (fault)
    throw failure(subject, {
      code: fault.code,
      message: t`\`${launch.kernel}\` cannot launch ${fault.reason}`,
      fix: fault.fix,
    });
}

const sizeOf = ({ layout: { width, height, depth, channels, type } }: BufferPlan) =>
  tAs('type')`${formatSizes([width, height, depth ?? 1])} of ${channels > 1 ? `${type} x ${channels}` : type}`;

function describeAddress(address: number, { plan, address: start }: DeviceBuffer): string {
  const size = plan.elementBytes;
  const index = Math.floor((address - start) / size);
  return t`element ${figure(index)} of \`${plan.name}\`, which has ${figure(plan.bytes / size)} (${sizeOf(plan)})`;
}

export const strayWrite = (subject: Subject, buffer: DeviceBuffer, address: number): LabFailure =>
  failure(subject, {
    code: 'out-of-bounds',
    message: t`\`${subject.launch.kernel}\` wrote ${describeAddress(address, buffer)}.`,
    fix: BOUNDS_FIX,
  });

export const endlessKernel = (subject: Subject, seconds: number): LabFailure =>
  failure(subject, {
    code: 'endless-kernel',
    message: t`\`${subject.launch.kernel}\` was stopped after ${seconds} s.`,
    cause: t`A loop may never end, or threads may be waiting for each other.`,
    fix: t`If it is only slow, raise "timeoutSeconds" in the launch.`,
  });

/** `reason` is the host's, and `output` what it printed, where the CPU device names the line and the thread. */
export function hostFailure(subject: Subject, reason: string, output: string, buffers: DeviceBuffer[]): LabFailure {
  const reported = parseLog(output).findLast(({ severity, code }) => severity !== 'note' && code.includes('-'));
  if (reported) {
    const { file, line, code } = reported;
    const [phrase = '', address] = /the address (0x\w+), which is in no allocation.*/.exec(reported.message) ?? [];
    const near = buffers.find((buffer) => Math.abs(Number(address) - buffer.address) < GAP_BYTES);
    const message = near
      ? reported.message.replace(phrase, () => `${describeAddress(Number(address), near)}.`)
      : reported.message;
    const isUsers = file && line && !file.endsWith('warpbench_lab.h') && !file.endsWith(ENTRY_FILE);
    return failure(subject, {
      ...(isUsers && { file, line }),
      code,
      message,
      ...adviceOnCpuFinding(code),
      ...(near && { fix: BOUNDS_FIX }),
    });
  }
  const { kernel } = subject.launch;
  if (/InvalidValue|InvalidConfiguration|OUT_OF_RESOURCES/.test(reason)) {
    const fix = t`Check its __launch_bounds__ and its shared memory against the launch.`;
    return failure(subject, { code: 'launch-refused', message: t`\`${kernel}\` cannot launch: ${reason}.`, fix });
  }
  if (/ILLEGAL_ADDRESS/.test(reason)) {
    return failure(subject, {
      code: 'illegal-address',
      message: t`\`${kernel}\` used an address outside its buffers.`,
      cause:
        buffers.length > 0
          ? t`It has ${listed(buffers.map(({ plan }) => `\`${plan.name}\` (${sizeOf(plan)})`))}.`
          : t`It has none.`,
      fix: sentences(BOUNDS_FIX, t`The CPU device names the line and the thread.`),
    });
  }
  const { code = 'kernel-fault', cause, fix } = explainMessage(reason, 'program') ?? {};
  const printed = output.trim().split('\n').at(-1);
  return failure(subject, {
    code,
    message: sentences(t`\`${kernel}\` failed: ${reason}.`, printed),
    cause,
    fix,
  });
}
