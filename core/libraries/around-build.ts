/** The order of a whole build: referenced projects, the commands before, the project itself, the commands after. */
import path from 'node:path';
import type { BuildOptions } from '../build/build';
import type { Report } from '../build/last-build';
import {
  prepareConfigured,
  readProject,
  type BuildRequest,
  type PreparedBuild,
  type ReadProject,
} from '../build/prepare';
import { remoteBuilderFor } from '../build/remote-builder';
import { runBuildSteps } from './build-steps';
import { writeGenerated } from './generated-file';
import { reportLibrary } from './library-report';
import { isLibrary } from './output-names';
import { loadReferences } from './references';
import { referenceRequest } from './target';

type Result = Report['result'];
export type BuildPrepared = (prepared: PreparedBuild) => Promise<Result>;

async function buildAlone(
  request: BuildRequest,
  read: ReadProject,
  options: BuildOptions,
  build: BuildPrepared,
): Promise<Result> {
  await runBuildSteps('build.before', { ...read, ...options });
  // Only now, since those commands may have written sources.
  const prepared = await prepareConfigured(request, read);
  options.onPrepared?.(prepared);
  const result =
    read.cmake && prepared.device.kind === 'gpu'
      ? await (await import('../interop/cmake/build')).buildWithCMake(prepared, read.cmake, options)
      : await build(prepared);
  if (!result.output) return result;
  const { settings, output } = prepared.context;
  const library = isLibrary(settings) ? await reportLibrary(prepared, options.signal) : undefined;
  if (library) {
    for (const [name, text] of Object.entries(prepared.headers))
      await writeGenerated(path.join(path.dirname(output), name), text, (line) => `/* ${line} */`);
  }
  const remote = await remoteBuilderFor(prepared, options.signal);
  await runBuildSteps('build.after', { ...read, ...options, output, remote });
  const whole = library ? { ...result, library } : result;
  return remote ? (await import('../devices/remote/result')).remoteResult(whole, prepared, remote) : whole;
}

export async function buildWithReferences(
  request: BuildRequest,
  options: BuildOptions,
  build: BuildPrepared,
): Promise<Result> {
  const read = await readProject(request, options);
  const { project, configured, toolchain } = read;
  const earlier: Pick<Result, 'diagnostics' | 'kernels' | 'rebuilt' | 'why'> = {
    diagnostics: [],
    kernels: [],
    rebuilt: [],
    why: {},
  };
  const joined = (result: Result): Result => ({
    ...result,
    diagnostics: [...earlier.diagnostics, ...result.diagnostics],
    kernels: [...earlier.kernels, ...result.kernels],
    rebuilt: [...earlier.rebuilt, ...result.rebuilt],
    why: { ...earlier.why, ...result.why },
  });
  for (const reference of await loadReferences(project, configured, {
    ...request,
    toolkitRoot: toolchain.toolkit?.root,
  })) {
    const own = referenceRequest({ request, toolchain }, reference);
    const result = await buildAlone(own, { ...reference, toolchain }, options, build);
    const reasons = Object.entries(result.why).map(([label, why]) => [`${reference.name}: ${label}`, why] as const);
    const all = joined({ ...result, rebuilt: reasons.map(([label]) => label), why: Object.fromEntries(reasons) });
    if (!all.ok) return all;
    Object.assign(earlier, all);
  }
  return joined(await buildAlone(request, read, options, build));
}
