/** Has CMake configure a project in the cache, unless nothing that it read has changed. This runs the project's code. */
import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Diagnostic } from '../../../protocol/diagnostic';
import { t } from '../../../protocol/i18n';
import { CMAKE_LISTS } from '../../../protocol/interop';
import type { BuildOptions } from '../../build/build';
import { whileLocked } from '../../build/folder-lock';
import { GENERATED_DIR } from '../../build/host-commands';
import { LAUNCH_HEADER, launchHeader } from '../../build/launch-header';
import type { BuildRequest, ReadProject } from '../../build/prepare';
import { plainName } from '../../build/staging';
import { chooseWorkFolder, workFolderLock, writeWorkFiles } from '../../build/work-folder';
import { resolveArchitectures } from '../../devices/gpu/architectures';
import { explainMessage } from '../../diagnostics/explain';
import { stampOf } from '../../fingerprint';
import { installedPath } from '../../paths';
import { runTool, type ToolResult } from '../../process/run-tool';
import { toSlashes } from '../../project/macros';
import { findProgram, searchPath } from '../../toolchain/environment';
import { withToolkit } from '../../toolchain/toolchain';
import { nvccOf } from '../../toolchain/toolkit';
import { readTextFile } from '../../text/text-file';
import { UserError } from '../../user-error';
import { isCMakeFile } from './detect';
import { readCodeModel, writeQuery, type CodeModel } from './file-api';
import { choosePreset } from './presets';
import { cmakeArchitectures, escaped } from './syntax';

export interface CMakeProject {
  model: CodeModel;
  workDir: string;
  buildDir: string;
  preset?: string;
  /** From configuring. */
  warnings: Diagnostic[];
  /** Runs cmake. Its output has the user's own paths. */
  run(args: string[], options: { signal?: AbortSignal; onLine?: (line: string) => void }): Promise<ToolResult>;
}

interface ConfigureRecord {
  stamps: [file: string, stamp: string | null][];
  warnings: Diagnostic[];
}

/** CMake and nvcc hand paths to shells and split them at commas, so such a folder is reached through a link. */
const NEEDS_LINK = process.platform === 'win32' ? /[%!;,#]/ : /[$`"'\\;,#[\]\p{Cc}]/u;

/** "CMake Error at src/CMakeLists.txt:3 (add_executable):", and the indented lines below it. A list of what is NOTFOUND is not indented. */
export function parseCMakeMessages(log: string, folder: string): Diagnostic[] {
  const messages = log.matchAll(
    /^CMake (Error|(?:Deprecation )?Warning)(?: \(dev\))?(?: at (.+?):(\d+)(?: \(\w+\))?| in (.+?))?:(.*NOTFOUND\.(?:\n(?!-- ).+)+|.*(?:\n(?: .*)?$)*)/gm,
  );
  return Array.from(messages, ([, kind, at, line, within, text = '']) => ({
    file: path.resolve(folder, at ?? within ?? CMAKE_LISTS),
    line: line === undefined ? null : Number(line),
    severity: kind === 'Error' ? 'error' : 'warning',
    code: 'cmake',
    message: text.trim().replace(/\s+/g, ' ').slice(0, 2000),
  }));
}

const architecturesOf = ({ configured, toolchain: { toolkit, gpus } }: ReadProject): string =>
  toolkit ? cmakeArchitectures(resolveArchitectures(configured.settings, toolkit, gpus)).join(';') : '';

function argumentsFor(read: ReadProject, preset: string | undefined): string[] {
  const { settings, configuration } = read.configured;
  const { toolkit, host, environment, platform } = read.toolchain;
  // CUDAARCHS then stands in, unless the preset names architectures.
  const isLeftToPreset = preset !== undefined && settings['cuda.architectures'].join() === 'auto';
  const fallback = platform === 'win32' ? 'NMake Makefiles' : 'Unix Makefiles';
  const values = {
    CMAKE_BUILD_TYPE: configuration,
    CMAKE_EXPORT_COMPILE_COMMANDS: 'ON',
    CMAKE_CXX_COMPILER: host.program,
    ...(toolkit && {
      CMAKE_CUDA_COMPILER: nvccOf(toolkit),
      CMAKE_CUDA_HOST_COMPILER: host.program,
      CUDA_TOOLKIT_ROOT_DIR: toolkit.root,
      ...(!isLeftToPreset && { CMAKE_CUDA_ARCHITECTURES: architecturesOf(read) }),
    }),
  };
  return [
    ...(preset === undefined ? [] : [`--preset=${preset}`]),
    `-G${findProgram(['ninja'], searchPath(environment)) ? 'Ninja' : fallback}`,
    '--no-warn-unused-cli',
    ...Object.entries(values).map(([name, value]) => `-D${name}=${toSlashes(value)}`),
    ...settings['cmake.options'],
  ];
}

/** Read after each `project()`. It makes warpbench.h available, and has ptxas tell what the kernels need. */
const additions = (workDir: string) => `include_directories(
  "${escaped(toSlashes(path.join(workDir, GENERATED_DIR)))}"
  "${escaped(toSlashes(installedPath('native-kernels', 'include')))}")
add_compile_options("$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xptxas=-v>")
add_link_options("$<DEVICE_LINK:-Xnvlink=-v>")
`;

/** CMake takes such a file for one long line: a syntax error, or a comment that hides all of it. */
async function refuseOldLineEnds(files: string[]): Promise<void> {
  for (const file of files.filter(isCMakeFile)) {
    const text = (await readTextFile(file).catch(() => undefined))?.text ?? '';
    if (!/\r[^\r\n]/.test(text) || text.trimEnd().includes('\n')) continue;
    throw new UserError('cmake-line-ends', t`The lines of this file end in CR alone, which CMake cannot read.`, {
      file,
      fix: t`Save it with LF or CRLF line ends.`,
    });
  }
}

function failure({ log }: ToolResult, { project, toolchain }: ReadProject, preset: string | undefined): UserError {
  const first = parseCMakeMessages(log, project.folder).find(({ severity }) => severity === 'error');
  const lacksToolkit = !toolchain.toolkit && /CUDA|nvcc/.test(log);
  return new UserError('cmake', first?.message ?? log.trim().slice(-2000), {
    file: first?.file ?? path.join(project.folder, CMAKE_LISTS),
    line: first?.line ?? undefined,
    fix: lacksToolkit
      ? t`CMake needs a CUDA toolkit. Install one, or set "buildSystem" to warpbench to use the CPU device.`
      : (explainMessage(first?.message ?? '', 'build')?.fix ??
        (preset && t`The preset "${preset}" was used. Set "cmake.preset" to another, or to none.`)),
  });
}

export async function configureCMake(
  request: BuildRequest,
  read: ReadProject,
  { signal, onEvent }: BuildOptions,
): Promise<CMakeProject> {
  const {
    project: { folder },
    configured,
    toolchain,
  } = read;
  const program = findProgram(['cmake'], searchPath(toolchain.environment));
  if (!program) {
    const fix = t`Install CMake 3.20 or later, or set "buildSystem" to warpbench.`;
    throw new UserError('no-cmake', t`This is a CMake project, and cmake was not found.`, {
      file: path.join(folder, CMAKE_LISTS),
      fix,
    });
  }
  const preset = await choosePreset(program, read, signal);
  const [args, architectures] = [argumentsFor(read, preset.name), architecturesOf(read)];
  // CMake remembers options, so each set of them has a folder of its own.
  const name = plainName(`cmake-${path.basename(folder)}`, [folder, args, program, architectures, [...preset.files]]);
  const workDir = chooseWorkFolder(name, request.buildDir === undefined ? undefined : path.resolve(request.buildDir));
  const [buildDir, recordFile] = [path.join(workDir, 'tree'), path.join(workDir, 'configured.json')];
  const isLinked = NEEDS_LINK.test(folder);
  const source = isLinked ? path.join(workDir, 'source') : folder;
  const restore = (text: string) => (isLinked ? text.split(toSlashes(source)).join(folder) : text);
  // Make would otherwise mix the messages of compilers that run together.
  const environment = {
    ...withToolkit(toolchain.environment, toolchain.toolkit),
    GNUMAKEFLAGS: '-Otarget',
    CUDAARCHS: architectures,
  };

  const run: CMakeProject['run'] = async (given, { onLine, ...options }) => {
    let pending = '';
    const onOutput = (text: string) => {
      const lines = (pending + text).split(/\r?\n/);
      pending = lines.pop() ?? '';
      for (const line of lines) onLine?.(restore(line));
    };
    const { ok, log } = await runTool(
      { program, args: given },
      { ...options, environment, workingDirectory: workDir, onOutput },
    );
    return { ok, log: restore(log) };
  };
  const stamp = (file: string) => stampOf(file)?.stamp ?? null;

  const opened = (model: CodeModel, warnings: Diagnostic[]): CMakeProject => ({
    model: { ...model, inputs: [...model.inputs, ...preset.files.keys()] },
    warnings,
    preset: preset.name,
    workDir,
    buildDir,
    run,
  });

  return whileLocked(workFolderLock(workDir), signal, async () => {
    const texts: Record<string, string> = { 'warpbench.cmake': additions(workDir) };
    // A check sees unsaved launches, which are not for the program that CMake builds.
    if (!request.drafts?.size) texts[`${GENERATED_DIR}/${LAUNCH_HEADER}`] = launchHeader(configured.launches);
    writeWorkFiles(workDir, { texts, links: isLinked ? { source: folder } : {} });
    const record = await readFile(recordFile, 'utf8')
      .then((text) => JSON.parse(text) as ConfigureRecord)
      .catch(() => undefined);
    const isCurrent =
      !request.rebuild && existsSync(buildDir) && record?.stamps.every(([file, was]) => stamp(file) === was);
    const kept = isCurrent && (await readCodeModel(buildDir, folder, restore).catch(() => undefined));
    if (record && kept) return opened(kept, record.warnings);

    await rm(recordFile, { force: true });
    await writeQuery(buildDir);
    onEvent?.({ type: 'command', line: `cmake ${args.join(' ')}` });
    const onLine = (line: string) => onEvent?.({ type: 'command-output', text: `${line}\n` });
    const included = `-DCMAKE_PROJECT_INCLUDE=${toSlashes(path.join(workDir, 'warpbench.cmake'))}`;
    const result = await run(['-S', source, '-B', buildDir, included, ...args], { signal, onLine });
    const warnings = parseCMakeMessages(result.log, folder);
    await refuseOldLineEnds([...new Set([path.join(folder, CMAKE_LISTS), ...warnings.map(({ file }) => file)])]);
    if (!result.ok) throw failure(result, read, preset.name);
    const model = await readCodeModel(buildDir, folder, restore);
    await refuseOldLineEnds(model.inputs);
    const stamps = model.inputs.map((file): [string, string | null] => [file, stamp(file)]);
    await writeFile(recordFile, JSON.stringify({ stamps, warnings } satisfies ConfigureRecord));
    return opened(model, warnings);
  });
}
