/** Gets a source's PTX and machine code: from a check that has compiled it, or else by compiling it. */
import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { architectureNumber } from '../../protocol/architectures';
import type { Diagnostic } from '../../protocol/diagnostic';
import { t } from '../../protocol/i18n';
import { runSteps } from '../build/build';
import type { PreparedBuild } from '../build/prepare';
import type { Unit } from '../build/step';
import { prepareCheck, type CheckRequest } from '../check/check';
import type { RunOptions } from '../check/inspect';
import { collectDiagnostics } from '../diagnostics/collect-diagnostics';
import { parseOverride } from '../project/overrides';
import { UserError } from '../user-error';
import { ptxTarget } from './parse-ptx';

/** What one architecture got. It is read at once, because the next compile overwrites the files. */
export interface Variant {
  arch: string;
  ptx: string;
  cubin?: Buffer;
}

export interface DeviceCode {
  build: PreparedBuild;
  unit: Unit;
  /** Oldest first. */
  variants: Variant[];
}

export class CompileFailure extends UserError {
  constructor(readonly diagnostics: Diagnostic[]) {
    const { file, line, message = '' } = diagnostics.find(({ severity }) => severity === 'error') ?? {};
    super('not-compiled', message, { file, line: line ?? undefined });
  }
}

/** The CUDA source that is this file, or else the first that includes it. */
export function unitFor(file: string, units: Unit[]): Unit | undefined {
  const cuda = units.filter(({ language }) => language === 'cuda');
  return cuda.find(({ source }) => source === file) ?? cuda.find(({ reached }) => reached.includes(file));
}

/** nvcc names them `a.ptx` and `a.cubin`, and adds `.compute_80` or `.sm_86` only where that would be ambiguous. */
export async function readDeviceCode(build: PreparedBuild, unit: Unit, keptFiles: string[]): Promise<DeviceCode> {
  const variants: Variant[] = [];
  for (const file of keptFiles.filter((name) => name.endsWith('.ptx'))) {
    const ptx = await readFile(file, 'utf8');
    const target = ptxTarget(ptx) ?? '';
    const cubins = keptFiles.filter((name) => name.startsWith(file.slice(0, -'ptx'.length)) && name.endsWith('.cubin'));
    for (const name of cubins)
      variants.push({ arch: /\.(sm_\w+)\.cubin$/.exec(name)?.[1] ?? target, ptx, cubin: await readFile(name) });
    if (cubins.length === 0) variants.push({ arch: target, ptx });
  }
  return { build, unit, variants: variants.sort((a, b) => architectureNumber(a.arch) - architectureNumber(b.arch)) };
}

/** Line information is always on, and `arch` takes the place of the project's architectures. */
export async function prepareAssembly(request: CheckRequest, arch?: string): Promise<PreparedBuild> {
  const settings = ['cuda.lineInfo=true', ...(arch ? [`cuda.architectures={"replace":["${arch}"]}`] : [])];
  const overrides = [...(request.overrides ?? []), ...settings.map(parseOverride)];
  const { build } = await prepareCheck({ purpose: 'assembly', ...request, overrides });
  if (build.device.kind === 'gpu') return build;
  if (build.context.toolchain.toolkit) throw new UserError('usage', t`The CPU device has no PTX or SASS.`);
  throw new UserError('no-toolkit', t`PTX and SASS come from the CUDA toolkit, and none was found.`, {
    fix: t`Install one and put nvcc on PATH or set CUDA_PATH. No GPU is needed.`,
  });
}

export async function compileDeviceCode(build: PreparedBuild, unit: Unit, options: RunOptions): Promise<DeviceCode> {
  const { compile, keptDir = '' } = build.planner.inspect(unit);
  const folder = path.join(build.workDir, keptDir);
  let code: DeviceCode | undefined;
  const outcomes = await runSteps(build, [compile], {
    ...options,
    // The work folder is still locked here.
    async onEnd({ ok }) {
      if (!ok) return;
      const keptFiles = (await readdir(folder)).map((name) => path.join(folder, name));
      code = await readDeviceCode(build, unit, keptFiles);
    },
  });
  if (code) return code;
  throw new CompileFailure(await collectDiagnostics(build, outcomes));
}
