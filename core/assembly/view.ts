/** Answers the PTX and SASS view, from the work of a background check wherever that will do. */
import path from 'node:path';
import type { Assembly, AssemblyQuery, AssemblyReply, Baseline, SnapshotName } from '../../protocol/assembly';
import { t } from '../../protocol/i18n';
import type { CheckRequest } from '../check/check';
import type { Inspected } from '../check/inspect';
import { asUserError, UserError } from '../user-error';
import { compare } from './compare';
import { CompileFailure, compileDeviceCode, prepareAssembly, readDeviceCode, unitFor } from './device-code';
import type { DeviceCode } from './device-code';
import { disassemble } from './disassemble';
import { chooseRoutines, kernelNames, listingOf } from './listing';
import type { Snapshot } from './snapshot';

export interface ViewContext {
  /** The project that the file is in, with the unsaved text. */
  request: CheckRequest;
  /** What a check made of the same text. */
  inspected?: Inspected;
  snapshots: Partial<Record<SnapshotName, Snapshot>>;
  signal?: AbortSignal;
}

const NO_SNAPSHOT = {
  built: t`Nothing has been built yet. Build the program, or pin this text.`,
  pinned: t`Nothing is pinned yet. Pin this text, then edit it.`,
};

async function compile(file: string, request: CheckRequest, arch?: string, signal?: AbortSignal): Promise<DeviceCode> {
  const build = await prepareAssembly({ ...request, preferred: file, files: [file] }, arch);
  const unit = unitFor(file, build.context.units);
  if (unit) return compileDeviceCode(build, unit, { signal });
  throw new UserError('no-device-code', t`${path.basename(file)} is not compiled as CUDA, so it has no device code.`, {
    fix: t`Choose a .cu file, or a header that one includes.`,
  });
}

/** Undefined if the check did not take in the file, or compiled it without line information. */
async function checkedCode(file: string, inspected?: Inspected): Promise<DeviceCode | undefined> {
  const unit = inspected && unitFor(file, inspected.units);
  if (!unit || inspected.build.device.kind !== 'gpu') return undefined;
  const keptFiles = inspected.keptFiles.get(unit);
  if (!keptFiles) throw new CompileFailure(inspected.diagnostics);
  const hasLines = unit.settings['cuda.lineInfo'] || unit.settings['cuda.debugInfo'];
  return hasLines ? readDeviceCode(inspected.build, unit, keptFiles) : undefined;
}

async function routinesOf(code: DeviceCode, arch: string, { format }: AssemblyQuery, signal?: AbortSignal) {
  const variant = code.variants.find((other) => other.arch === arch);
  if (!variant) throw new UserError('no-ptx', t`The compiler's options leave no PTX to show.`);
  return disassemble(code, variant, format, signal);
}

function baselineRequest(baseline: Baseline, { request, snapshots }: ViewContext): CheckRequest {
  if ('configuration' in baseline) return { ...request, ...baseline };
  const snapshot = snapshots[baseline.snapshot];
  if (!snapshot) throw new UserError('no-snapshot', NO_SNAPSHOT[baseline.snapshot]);
  return { ...request, ...snapshot, purpose: `assembly-${baseline.snapshot}` };
}

function knownFailure(error: unknown) {
  const known = asUserError(error);
  if (!known) throw error;
  const { file, line, fix } = known.details;
  const place = file && line ? `${path.basename(file)}:${line}: ` : '';
  return { code: known.code, message: place + known.message, fix };
}

async function assemble(query: AssemblyQuery, context: ViewContext): Promise<Assembly> {
  const { file, format, baseline } = query;
  const { request, inspected, signal } = context;
  const usual = (await checkedCode(file, inspected)) ?? (await compile(file, request, undefined, signal));
  const built = usual.variants.map((variant) => variant.arch);
  const others = usual.build.context.toolchain.toolkit?.architectures.map((number) => `sm_${number}`) ?? [];
  const architectures = [...new Set([...built, ...others])];
  const arch = architectures.find((name) => name === query.arch) ?? built[0] ?? '';
  const code = !arch || built.includes(arch) ? usual : await compile(file, request, arch, signal);
  const routines = await routinesOf(code, arch, query, signal);
  // While a kernel's name is being retyped, everything is shown.
  const kernel = chooseRoutines(routines, query.kernel).length > 0 ? query.kernel : undefined;
  const chosen = chooseRoutines(routines, kernel);
  const assembly = { format, arch, architectures, kernel, kernels: kernelNames(routines), listing: listingOf(chosen) };
  if (!baseline) return assembly;
  try {
    const earlier = await compile(file, baselineRequest(baseline, context), arch, signal);
    const before = chooseRoutines(await routinesOf(earlier, arch, query, signal), kernel);
    return { ...assembly, comparison: compare(before, chosen) };
  } catch (error) {
    return { ...assembly, comparisonFailure: knownFailure(error).message };
  }
}

/** Rejects only when cancelled. */
export function readAssembly(query: AssemblyQuery, context: ViewContext): Promise<NonNullable<AssemblyReply>> {
  return assemble(query, context).then(
    (assembly) => ({ assembly }),
    (error: unknown) => ({ failure: knownFailure(error) }),
  );
}
