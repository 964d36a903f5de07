/** Builds a project as a shared library, and writes the Python module for its C interface. */
import { copyFile, mkdir, rm } from 'node:fs/promises';
import path from 'node:path';
import type { Diagnostic } from '../../../protocol/diagnostic';
import { t } from '../../../protocol/i18n';
import { attemptBuild, refuseToReplace, type BuildOptions } from '../../build/build';
import type { Report } from '../../build/last-build';
import { readProject, type BuildRequest, type PreparedBuild } from '../../build/prepare';
import { sourcesOf } from '../../build/unit-sources';
import { identifierOf } from '../../libraries/output-names';
import { UserError } from '../../user-error';
import { bindFunction, Unsupported } from './binding';
import { readInterface } from './c-interface';
import { readAliases } from './c-types';
import { assembleModule, pythonName, pythonPath, pythonText, writePython } from './python-text';

/** Leads a module to a library that is not the one beside it. */
const libraryVariable = (name: string): string => `${identifierOf(name).toUpperCase()}_LIBRARY`;

export interface PythonModule {
  result: Report['result'];
  /** These are undefined after a failed build. */
  module?: { file: string; library: string; variable: string };
}

async function moduleText(build: PreparedBuild, symbols: string[]): Promise<{ text: string; leftOut: Diagnostic[] }> {
  const { name, context, project } = build;
  const { settings, output, units, toolchain } = context;
  const sources = await sourcesOf(units, build);
  const leftOut: Diagnostic[] = [];
  const ownUnits = units.filter(({ source }) => source !== pythonPath('last_error.cpp'));
  const aliases = readAliases(
    sources,
    ownUnits.map((unit) => unit.settings.defines),
  );
  const functions = readInterface(sources, symbols, aliases).flatMap((declared) => {
    try {
      return [bindFunction(declared)];
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error;
      const message = t`${declared.name} is left out of the Python module: ${error.message}.`;
      const fix = t`Give it a wrapper that takes numbers and pointers to numbers.`;
      leftOut.push({
        file: declared.file,
        line: declared.line,
        severity: 'warning',
        code: 'python-binding',
        message,
        fix,
      });
      return [];
    }
  });
  if (functions.length + leftOut.length === 0) {
    throw new UserError('no-c-interface', t`${name} exports no C function for Python to call.`, {
      file: project.exists ? project.file : project.entry,
      fix: t`Declare a host function that launches the kernel as extern "C", or export the kernel itself with --launch.`,
    });
  }
  const dllFolders = toolchain.platform === 'win32' ? settings['link.libraryDirs'] : [];
  const library = [
    pythonText(path.basename(output)),
    pythonText(libraryVariable(name)),
    `[${dllFolders.map(pythonText).join(', ')}]`,
  ];
  const body = [`_library = _Library(${library.join(', ')})`, ...functions].join('\n\n\n');
  return {
    text: assembleModule(`The C interface of ${name}, for NumPy arrays.`, ['checks', 'binding'], body, [
      'from numpy.typing import NDArray as _NDArray\n',
    ]),
    leftOut,
  };
}

/** A process that has the earlier file loaded would crash if it were written over in place. */
async function copyLibrary(library: string, folder: string): Promise<void> {
  const copy = path.join(folder, path.basename(library));
  if (copy === library) return;
  await refuseToReplace(copy);
  await rm(copy, { force: true });
  await copyFile(library, copy);
}

/** With no folder, the module stays beside the library in the build's own folder. */
export async function buildPythonModule(
  request: BuildRequest,
  options: BuildOptions,
  folder?: string,
): Promise<PythonModule> {
  const { configured, toolchain } = await readProject(request);
  const hasRuntime = configured.settings['cuda.runtime'] !== 'none';
  const builds: PreparedBuild[] = [];
  const result = await attemptBuild(
    {
      ...request,
      toolchain,
      purpose: 'python',
      overrides: [...(request.overrides ?? []), { kind: 'sharedLibrary' }],
      extraSources: hasRuntime ? [pythonPath('last_error.cpp')] : [],
    },
    { ...options, onPrepared: (prepared) => builds.push(prepared) },
  );
  const build = builds.at(-1);
  if (!build || !result.output || !result.library) return { result };
  const { text, leftOut } = await moduleText(
    build,
    result.library.exports.map(({ symbol }) => symbol),
  );
  const destination = folder ?? path.dirname(result.output);
  const file = path.join(destination, `${pythonName(identifierOf(build.name))}.py`);
  await mkdir(destination, { recursive: true });
  await writePython(file, text);
  for (const { context } of builds)
    if (folder && context.settings.kind === 'sharedLibrary') await copyLibrary(context.output, folder);
  return {
    result: { ...result, diagnostics: [...result.diagnostics, ...leftOut] },
    module: { file, library: result.output, variable: libraryVariable(build.name) },
  };
}
