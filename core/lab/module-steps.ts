/** Compiles a module with the tools that a build uses: nvcc, or the host compiler for the CPU device. */
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Diagnostic } from '../../protocol/diagnostic';
import { t } from '../../protocol/i18n';
import { execute } from '../build/execute';
import { collectFindings } from '../build/findings';
import { withFastLinker } from '../build/linker';
import type { PreparedBuild } from '../build/prepare';
import { remoteBuilderFor } from '../build/remote-builder';
import type { Step, Unit } from '../build/step';
import { writeWorkFiles } from '../build/work-folder';
import { cpuPlanner } from '../devices/cpu/planner';
import { demangle, unqualifiedName } from '../kernels/demangle';
import { constantNames, CPU_KERNEL_SYMBOL, cpuConstantSymbol, ENTRY_FILE } from './entry';
import type { Subject } from './subject';

export interface Code {
  /** A cubin or PTX, or the path of a shared object. */
  image: Buffer | string;
  /** The kernel's, and then each constant's. */
  symbols: string[];
}

function sharedObject({ context }: PreparedBuild, unit: Unit): Step {
  const object = cpuPlanner({ ...context, loadable: true }).compile(unit);
  const { host, platform } = context.toolchain;
  // The host has the C++ library loaded already, and reading it would double the time of the link.
  const libraries =
    platform === 'darwin' ? ['-undefined', 'dynamic_lookup'] : ['-nodefaultlibs', '-lm', '-lc', '-lgcc'];
  const actions = [
    {
      program: host.program,
      args: ['-shared', object.output, '-o', 'module.so', ...libraries],
    },
  ];
  return withFastLinker({ label: 'link', actions, output: 'module.so', inputs: [], after: [object] }, context);
}

async function symbolsIn(image: Buffer, subject: Subject): Promise<string[]> {
  const text = image.toString('latin1');
  const entries = Array.from(text.matchAll(/(?:\.text\.|\.entry )([\w$]+)/g), ([, symbol = '']) => symbol);
  const names = [...(await demangle(entries, subject.build.context.toolchain))];
  const [, chosen = ''] = names.find(([symbol]) => symbol.includes('warpbench_chosen')) ?? [];
  const bare = unqualifiedName(subject.launch.kernel);
  const candidates = names.filter(([, name]) => unqualifiedName(name) === bare);
  const spelled = candidates.filter(([, name]) => chosen.includes(name)).sort(([, a], [, b]) => b.length - a.length);
  const constants = constantNames(subject).map((name) => {
    const parts = name.split('::').map((part) => `${part.length}${part}`);
    return new RegExp(`\\b_Z\\w*?${parts.join('L?')}E?\\b`).exec(text)?.[0] ?? name;
  });
  return [(spelled[0] ?? (candidates.length === 1 ? candidates[0] : undefined))?.[0] ?? bare, ...constants];
}

/** `build` has the work folder and files of this one compile. `target` is the GPU's, if it is for one. */
export async function compileWithTools(
  subject: Subject,
  build: PreparedBuild,
  unit: Unit,
  { target, signal }: { target?: string; signal?: AbortSignal },
): Promise<{ code?: Code; diagnose: () => Promise<Diagnostic[]> }> {
  const { workDir, workFiles, planner, context, project } = build;
  const step = (target && planner.deviceCode?.(unit, target)) || sharedObject(build, unit);
  writeWorkFiles(workDir, workFiles);
  const remote = await remoteBuilderFor(build, signal);
  const outcomes = await execute([...step.after, step], { workDir, toolchain: context.toolchain, signal, remote });
  const diagnose = async () =>
    (await collectFindings(build, outcomes)).diagnostics.map((found) =>
      path.basename(found.file) === ENTRY_FILE
        ? {
            file: project.file,
            line: null,
            severity: found.severity,
            code: 'lab-kernel',
            message: t`The launch ${subject.name} does not fit the source: ${found.message}`,
            fix: t`Check its "kernel" and "constants". A template needs all its arguments, and a kernel may not be overloaded.`,
          }
        : found,
    );
  if (!outcomes.some((outcome) => outcome.step === step && outcome.ok)) return { diagnose };
  const output = path.join(workDir, step.output);
  if (!target) {
    const symbols = [CPU_KERNEL_SYMBOL, ...constantNames(subject).map((_, index) => cpuConstantSymbol(index))];
    return { code: { image: remote?.remote(output) ?? output, symbols }, diagnose };
  }
  await remote?.fetch(output);
  const image = await readFile(output);
  return { code: { image, symbols: await symbolsIn(image, subject) }, diagnose };
}
