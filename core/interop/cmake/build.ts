/** Builds a target with CMake, and reads its output as that of Warpbench's own steps. */
import { readFile, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { t } from '../../../protocol/i18n';
import type { BuildOptions } from '../../build/build';
import type { Outcome } from '../../build/execute';
import { collectFindings } from '../../build/findings';
import { whileLocked } from '../../build/folder-lock';
import type { Report } from '../../build/last-build';
import type { PreparedBuild } from '../../build/prepare';
import type { Unit } from '../../build/step';
import { workFolderLock } from '../../build/work-folder';
import { parseLog } from '../../diagnostics/parse-log';
import { withoutResourceReport } from '../../kernels/resource-report';
import { toSlashes } from '../../project/macros';
import { buildTracer } from '../../trace/build-tracer';
import type { CMakeBuild } from './open';

/** "[3/7] Building CUDA object ..." from Ninja, "[ 42%] Building ..." from Make. */
const PROGRESS = /^\[[ \d/%]+\] /m;

/** What the build tool itself says about a failure, which the compiler's words have told. */
const TOOL_LINE = /^(FAILED: .*\n.*|ninja: (build stopped|no work).*|g?make(\[\d+\])?: .*)$/gm;

/** The output of each action, by its description. */
function splitByAction(log: string): Map<string, string> {
  const [before = '', ...parts] = log.replace(TOOL_LINE, '').split(PROGRESS);
  const actions = parts.map((part) => part.split(/\n(.*)/s)).filter(([title]) => !title?.startsWith('Built target'));
  return new Map([['', before], ...actions.map(([title = '', output = '']) => [title, output] as const)]);
}

/** An object is named after its source's path, so the longest match is the one. */
function unitOf(title: string, units: Unit[]): Unit | undefined {
  const parts = toSlashes(/^Building .* object (.*)\.o(bj)?$/.exec(title)?.[1] ?? '')
    .replace(/[^/]*_generated_/, '')
    .split('/');
  const endings = parts.map((_, at) => `/${parts.slice(at).join('/')}`);
  return endings.flatMap((ending) =>
    units.filter(({ source }) => toSlashes(source).replaceAll(' ', '_').endsWith(ending)),
  )[0];
}

const hasError = (log: string) => parseLog(log).some(({ severity }) => severity === 'error');

export async function buildWithCMake(
  prepared: PreparedBuild,
  cmake: CMakeBuild,
  { signal, onEvent }: BuildOptions,
): Promise<Report['result']> {
  const { context, configured, device, request } = prepared;
  const { target, buildDir, workDir, output } = cmake;
  const notes = [t`CMake builds it with the compiler settings of CMakeLists.txt, in ${buildDir}`];
  if (cmake.preset) notes.push(t`The CMake preset is "${cmake.preset}".`);
  onEvent?.({ type: 'start', name: target.name, configuration: configured.configuration, device, steps: 0, notes });
  if (context.watcher === 'trace') await buildTracer(context.toolchain, context.settings, signal);
  const onLine = (line: string) => onEvent?.({ type: 'command-output', text: withoutResourceReport(`${line}\n`) });
  const args = ['--build', buildDir, '--target', target.name, '--parallel', `${availableParallelism()}`];
  const logsFile = path.join(workDir, 'logs.json');

  const { ok, log, current, all } = await whileLocked(workFolderLock(workDir), signal, async () => {
    const result = await cmake.run([...args, ...(request.rebuild ? ['--clean-first'] : [])], { signal, onLine });
    const actions = splitByAction(result.log);
    // What is up to date prints nothing, and its warnings and kernels are still wanted.
    const earlier = await readFile(logsFile, 'utf8')
      .then((text) => JSON.parse(text) as [string, string][])
      .catch(() => []);
    const merged = new Map([...earlier, ...actions]);
    await writeFile(logsFile, JSON.stringify([...merged].filter(([title, text]) => title && !hasError(text))));
    return { ...result, current: actions, all: merged };
  });

  const outcome = (label: string, text: string, isOk: boolean, unit?: Unit): Outcome => {
    const step = { label, unit, actions: [], output, inputs: [], after: [] };
    return { step, log: text, ok: isOk, ran: true, isRecorded: false };
  };
  const described = [...all].flatMap(([title, text]) => {
    const unit = unitOf(title, context.units);
    const isDeviceLink = title.includes('cmake_device_link');
    if (!unit && !isDeviceLink && !current.has(title)) return [];
    return [{ title, ...outcome(unit?.label ?? (isDeviceLink ? 'device link' : title), text, true, unit) }];
  });
  const unexplained =
    !ok && !described.some((one) => hasError(one.log)) ? [outcome('cmake', log.slice(-2000), false)] : [];
  const { diagnostics, kernels } = await collectFindings(prepared, [...described, ...unexplained]);
  const rebuilt = described.filter(({ title }) => title && current.has(title)).map(({ step }) => step.label);
  const run = ok && target.type === 'EXECUTABLE' ? prepared.run : null;
  return {
    ok,
    output: ok ? output : null,
    diagnostics: [...cmake.warnings, ...diagnostics],
    kernels,
    device,
    run,
    rebuilt,
    why: {},
  };
}
