/** Writes a CMakeLists.txt that builds a project, and those that it refers to, without Warpbench. */
import { lstatSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Diagnostic } from '../../../protocol/diagnostic';
import { t } from '../../../protocol/i18n';
import { CMAKE_LISTS } from '../../../protocol/interop';
import type { BuildRequest } from '../../build/prepare';
import { ignoringFailure } from '../../ignoring-failure';
import { loadReferences } from '../../libraries/references';
import { configure } from '../../project/configured';
import { configurationNames, loadProject, locateProject } from '../../project/project';
import { findToolchain } from '../../toolchain/toolchain';
import { writeNewFile } from '../../text/text-file';
import { UserError } from '../../user-error';
import { LANGUAGES } from './compile-settings';
import { EXPORT_MARK } from './detect';
import { describeTarget, type ExportedTarget } from './export-model';
import { exportTarget } from './export-target';
import { ownHeaders, SUPPORT_FOLDER, type Adapted } from './support-files';
import { configurationNameOf, Places, targetNameOf } from './syntax';

export interface ExportResult {
  output: string;
  files: string[];
  diagnostics: Diagnostic[];
}

const WARN_IF_CHANGED = `
# Some old sources are compiled from adapted copies, which do not follow edits.
function(warn_if_changed file hash)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "\${file}")
  file(SHA1 "\${file}" current)
  if(NOT current STREQUAL hash)
    message(WARNING "\${file} has changed, but its copy in ${SUPPORT_FOLDER} is what is built. Export again.")
  endif()
endfunction()`;

function preamble(name: string, targets: ExportedTarget[], configurations: string[], body: string): string {
  const used = new Set(targets.flatMap(({ units }) => units.map(({ language }) => LANGUAGES[language])));
  const languages = [...new Set(['CXX', ...used])].join(' ');
  const types = configurations.map(configurationNameOf);
  return `${EXPORT_MARK} It is yours to edit.
cmake_minimum_required(VERSION 3.20)

set(CMAKE_CONFIGURATION_TYPES "${types.join(';')}" CACHE STRING "The configurations")
set(CMAKE_BUILD_TYPE ${types[0]} CACHE STRING "The configuration to build")
project(${name} LANGUAGES ${languages})
${body.includes('CUDA::') || body.includes('CUDAToolkit') ? 'find_package(CUDAToolkit REQUIRED)\n' : ''}
# Each target has all of its own options, so CMake's, such as -DNDEBUG, are cleared.
foreach(configuration ${types.join(' ').toUpperCase()})
  foreach(tool ${languages} EXE_LINKER SHARED_LINKER)
    set(CMAKE_\${tool}_FLAGS_\${configuration} "")
  endforeach()
endforeach()${body.includes('\nwarn_if_changed(') ? `\n${WARN_IF_CHANGED}` : ''}`;
}

/** Writes nothing unless every file is new, or already has its text. */
async function writeNew(texts: Map<string, string>): Promise<void> {
  const isThere = (file: string) => ignoringFailure(() => lstatSync(file)) !== undefined;
  const missing = [...texts].filter(([file, text]) => ignoringFailure(() => readFileSync(file, 'utf8')) !== text);
  const [taken] = missing.findLast(([file]) => isThere(file)) ?? [];
  if (taken !== undefined) {
    throw new UserError('file-exists', t`${path.basename(taken)} already exists, and an export replaces nothing.`, {
      file: taken,
      fix: t`Rename or delete it, and ${SUPPORT_FOLDER} if there is one, then export again.`,
    });
  }
  for (const [file, text] of missing) await writeNewFile(file, text);
}

export async function exportCMake(
  request: Pick<BuildRequest, 'target' | 'overrides' | 'preferred' | 'toolchain'>,
): Promise<ExportResult> {
  const project = await loadProject(await locateProject(request.target));
  const toolchain = request.toolchain ?? (await findToolchain(project.folder));
  const options = { ...request, toolkitRoot: toolchain.toolkit?.root };
  const configurations = configurationNames(project);
  const references = await loadReferences(project, configure(project, options), options);
  const targets = await Promise.all([
    ...references.map((one) =>
      describeTarget(one.project, configurations, { ...one.options, toolkitRoot: options.toolkitRoot }),
    ),
    describeTarget(project, configurations, options),
  ]);

  const ids = new Map<ExportedTarget, string>();
  for (const target of targets.toReversed()) {
    const id = targetNameOf(target.name);
    // The support folder has these two of its own.
    ids.set(target, ['include', 'compat', ...ids.values()].includes(id) ? `${id}_${ids.size + 1}` : id);
  }
  const below = (target: ExportedTarget): ExportedTarget[] =>
    targets.filter((one) => target.references.includes(one.project.file)).flatMap((one) => [one, ...below(one)]);
  const places = new Places(project.folder, options.toolkitRoot);
  const [files, blocks, adapted] = [new Map<string, string>(), [] as string[], [] as Adapted[]];
  for (const target of targets) {
    const used = [...new Set(below(target))].map((one): [ExportedTarget, string] => [one, ids.get(one) ?? '']);
    const dependants = targets.filter((one) => below(one).includes(target));
    const made = await exportTarget({
      target,
      id: ids.get(target) ?? '',
      references: used,
      dependants,
      places,
      toolchain,
      files,
    });
    blocks.push(made.lines.join('\n'));
    adapted.push(...made.adapted);
  }

  const body = blocks.join('\n\n');
  const output = path.join(project.folder, CMAKE_LISTS);
  const support = [...files, ...(await ownHeaders(adapted))];
  const texts = new Map(support.map(([name, text]) => [path.join(project.folder, SUPPORT_FOLDER, name), text]));
  texts.set(output, `${preamble([...ids.values()][0] ?? '', targets, configurations, body)}\n\n${body}\n`);
  await writeNew(texts);
  const diagnostics = [...new Set(adapted.flatMap(({ originals }) => [...originals]))].map((file): Diagnostic => ({
    file,
    line: null,
    severity: 'warning',
    code: 'export-copy',
    message: t`Compilers cannot read this file as it is, so CMake builds an adapted copy in ${SUPPORT_FOLDER}.`,
    fix: t`Export again after you change it.`,
  }));
  return { output, files: [...texts.keys()], diagnostics };
}
