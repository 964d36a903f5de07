/** Running a .py or .m file: the library or MEX file of its project is built first, and put where the script finds it. */
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { BuildResult, Command } from '../../protocol/build';
import { t } from '../../protocol/i18n';
import { attemptBuild, build, NOTHING_BUILT, type BuildOptions } from '../build/build';
import type { Report } from '../build/last-build';
import { readProject, type BuildRequest, type ReadProject } from '../build/prepare';
import { chooseDevice } from '../devices/choose-device';
import { readSignature } from '../libraries/generated-file';
import { isLibrary } from '../libraries/output-names';
import { isInside } from '../paths';
import type { Environment } from '../process/run-tool';
import { readChoices } from '../toolchain/choices';
import {
  inheritedEnvironment,
  isExecutable,
  outsideProject,
  searchPath,
  variable,
  withSearchPath,
} from '../toolchain/environment';
import { withToolkit } from '../toolchain/toolchain';
import { buildTracer } from '../trace/build-tracer';
import { UserError } from '../user-error';
import { chooseMexHost } from './matlab/hosts';
import { batchCommand, matlabText } from './matlab/language';
import { findPython } from './python/interpreter';
import { buildPythonModule } from './python/module';
import { pythonPath } from './python/python-text';

interface Script extends ReadProject {
  file: string;
  request: BuildRequest;
  options: BuildOptions;
  /** It may use what the project builds. */
  isOwn: boolean;
}

interface Ready {
  built?: Report['result'];
  command: Command;
  variables?: Environment;
}

/** Python looks beside the script first, and would call the new library with the old module's types. */
async function refuseStaleModule(script: string, fresh: string): Promise<void> {
  const exported = path.join(path.dirname(script), path.basename(fresh));
  const signature = await readSignature(exported);
  if (signature === undefined || signature === (await readSignature(fresh))) return;
  throw new UserError('stale-export', t`This exported module no longer matches the library, and would be imported.`, {
    file: exported,
    fix: t`Export it again, or delete it: a script that Warpbench runs needs no export.`,
  });
}

/** Both hosts prefer a MEX file in the current folder to any on the path. */
async function refuseStaleMex(folder: string, fresh: string): Promise<void> {
  const nearer = path.join(folder, path.basename(fresh));
  if (!existsSync(nearer) || (await readFile(nearer)).equals(await readFile(fresh))) return;
  throw new UserError('stale-export', t`The script would call this MEX file, and not the one that was just built.`, {
    file: nearer,
    fix: t`Delete it, or build into its folder with --build-dir.`,
  });
}

async function readyPython({ file, request, options, isOwn, project, configured, toolchain }: Script): Promise<Ready> {
  const { settings } = configured;
  const program = findPython((await readChoices()).python, toolchain.environment, outsideProject(project.folder));
  if (!program || !isExecutable(program)) {
    throw new UserError('no-python', program ? t`The chosen Python, ${program}, is gone.` : t`No Python was found.`, {
      fix: t`Install Python 3, or choose an interpreter in the Run menu or with "warpbench doctor --use-python".`,
    });
  }
  const { result, module } =
    isOwn && isLibrary(settings) ? await buildPythonModule(request, options) : { result: undefined, module: undefined };
  if (module) await refuseStaleModule(file, module.file);
  const inherited = settings['run.environment'].PYTHONPATH ?? variable(toolchain.environment, 'PYTHONPATH');
  const folders = [module && path.dirname(module.file), inherited, pythonPath('path')].filter(Boolean);
  const variables = { PYTHONPATH: folders.join(path.delimiter), ...(module && { [module.variable]: module.library }) };
  return { built: result, command: { program, args: [file, ...settings['run.arguments']] }, variables };
}

async function readyMatlab({
  file,
  request,
  options,
  isOwn,
  configured: { settings },
  toolchain,
}: Script): Promise<Ready> {
  const host = chooseMexHost(settings, toolchain.environment);
  const built = isOwn && settings.kind === 'mex' ? await attemptBuild(request, options) : undefined;
  // MATLAB's run goes to the script's folder.
  const current = (host.kind === 'octave' && settings['run.workingDirectory']) || path.dirname(file);
  if (built?.output) await refuseStaleMex(current, built.output);
  const onPath = built?.output ? `addpath(${matlabText(path.dirname(built.output))}); ` : '';
  // Octave's own run evaluates the file's name as code.
  const start = host.kind === 'octave' ? 'source' : 'run';
  return { built, command: batchCommand(host, `${onPath}${start}(${matlabText(file)})`, toolchain.platform) };
}

/** What the toolchain adds to the environment: nvcc and the host compiler on PATH, and MSVC's variables. */
function toolVariables({ toolchain: { environment, toolkit, host } }: ReadProject): Environment {
  const inherited = inheritedEnvironment();
  const folders = [...searchPath(environment), ...searchPath(inherited), path.dirname(host.program)];
  const all = withToolkit({ NVCC_CCBIN: toolkit && host.program, ...withSearchPath(environment, folders) }, toolkit);
  // The script's messages stay in the user's language.
  return Object.fromEntries(
    Object.entries(all).filter(([name, value]) => value !== inherited[name] && !/^(LANGUAGE|VSLANG)$/.test(name)),
  );
}

async function attemptScript(given: BuildRequest, options: BuildOptions, file: string): Promise<Report['result']> {
  if (!existsSync(file)) throw new UserError('usage', t`${file} does not exist.`);
  const target = path.resolve(given.target) === file ? path.dirname(file) : given.target;
  const read = await readProject({ ...given, target });
  const { project, configured, toolchain } = read;
  const request = { ...given, target, toolchain, preferred: undefined };
  const script = { ...read, file, request, options, isOwn: isInside(project.folder, file) };
  const { built, command, variables } = await (/\.py$/i.test(file) ? readyPython(script) : readyMatlab(script));
  if (built && !built.ok) return built;
  const { 'run.environment': own, 'run.workingDirectory': workingDirectory } = configured.settings;
  const device = chooseDevice(toolchain, given.device ?? 'auto', true);
  const tracing = given.watcher === 'trace' && device.kind === 'gpu';
  const injected = tracing ? await buildTracer(toolchain, configured.settings, options.signal) : {};
  const entries = Object.entries({ ...toolVariables(read), ...own, ...variables, ...injected });
  const environment = Object.fromEntries(
    entries.flatMap(([name, value]) => (value === undefined ? [] : [[name, value] as const])),
  );
  return {
    ...(built ?? { ...NOTHING_BUILT, device }),
    run: { ...command, workingDirectory: workingDirectory || path.dirname(file), environment },
  };
}

/** The result's `run` starts the script. `request.target` is the script itself, or the project that it uses. */
export function buildForScript(request: BuildRequest, options: BuildOptions, script: string): Promise<BuildResult> {
  return build(request, options, () => attemptScript(request, options, path.resolve(script)));
}
