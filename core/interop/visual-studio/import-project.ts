/** One Visual Studio project or property sheet, as the texts of a project file and its sheets. */
import path from 'node:path';
import { STANDARD_CONFIGURATIONS } from '../../../protocol/build';
import { PROJECT_FILE_NAME } from '../../../protocol/file-kinds';
import { t } from '../../../protocol/i18n';
import type { PropertyKey } from '../../../protocol/properties';
import { listParts } from '../../../protocol/property-types';
import { SHEET_VERSION, type Section } from '../../../protocol/sheet-schema';
import { chooseConfigurations } from './configurations';
import { convert, type Converted } from './convert';
import { evaluate } from './evaluate';
import { anchorOf, PathRepair } from './path-repair';
import { rebase } from './rebase';
import type { Report } from './report';
import { SdkMacros } from './sdk-macros';
import { factored, formatSheet, type Values } from '../sheet-text';
import { settingsForIncludes } from './source-includes';
import { findAnyCase, relativeTo } from './windows-paths';
import type { Element } from './xml';

export interface ProjectRequest {
  file: string;
  solution: string | undefined;
  /** The solution's configurations. */
  mapping: Map<string, string>;
  sdk: string | undefined;
  report: Report;
  load: (file: string) => Promise<Element>;
  /** The project of the solution that builds a library, by the library's name in lower case. */
  builderOf: (library: string) => string | undefined;
}

export interface ReadProject {
  file: string;
  kind: string;
  /** Release first. */
  configurations: Map<string, Converted>;
  references: string[];
  hasSources: boolean;
  sdk: SdkMacros;
}

export const isPropertySheet = (file: string): boolean => /props$/i.test(file);

function append(values: Values, key: PropertyKey, added: string[]): void {
  const { items, replaces } = listParts(values.get(key));
  const all = [...new Set([...items, ...added])];
  if (all.length > 0) values.set(key, replaces ? { replace: all } : all);
}

export async function readProject(request: ProjectRequest): Promise<ReadProject> {
  const { file, report, load } = request;
  const [folder, isSheet, root] = [path.dirname(file), isPropertySheet(file), await load(file)];
  const companions = ['filters', 'user'].flatMap((extension) => findAnyCase(`${file}.${extension}`) ?? []);
  const documents = [root];
  for (const companion of companions) {
    // The project builds without them.
    await load(companion).then(
      (document) => documents.push(document),
      (error: Error) => report.warn({ file: companion, line: null }, t`This file is skipped. ${error.message}`),
    );
  }
  const sdk = new SdkMacros(folder, path.dirname(request.solution ?? file), request.sdk, report);
  const references = new Set<string>();
  const referTo = (library: string) => {
    const builder = isSheet ? undefined : request.builderOf(library);
    if (builder === undefined || builder === file) return false;
    references.add(builder);
    return true;
  };
  const configurations = new Map<string, Converted>();
  for (const configuration of chooseConfigurations(root, request.mapping, report)) {
    const evaluation = await evaluate({ ...request, ...configuration, documents });
    const { macros } = evaluation;
    const paths = new PathRepair(macros, sdk, report);
    const converted = convert(evaluation, configuration, { macros, paths, report, referTo, file, isSheet });
    configurations.set(configuration.name, converted);
    for (const reference of converted.references) references.add(reference);
  }

  const all = [...configurations.values()];
  const includeDirs = all
    .flatMap(({ project, sheets }) => [...sheets.values(), project])
    .flatMap((values) => listParts(values.get('includeDirs')).items)
    .flatMap((written) => anchorOf(written) ?? [])
    .map(({ rest }) => path.resolve(folder, rest));
  const code = all.flatMap(({ files }) => [...files.keys()]);
  const needed = await settingsForIncludes(code, { folder, includeDirs: [...new Set(includeDirs)], sdk, report });
  const kinds = all.map(({ project }) => (project.get('kind') as string | undefined) ?? 'executable');
  const [kind = 'executable'] = kinds;
  if (new Set(kinds).size > 1)
    report.changed(root, t`The kind differs by configuration, and is Release's in all: ${kind}.`);
  for (const { project, sources } of all) {
    for (const [key, item] of needed) append(project, key, [item]);
    if (!isSheet) append(project, 'sources', sources);
    // GLUT alone is how the book's programs draw, and Warpbench's viewer does that for them.
    if (listParts(project.get('link.gccFlags')).items.join() === '-lglut') project.delete('link.gccFlags');
  }
  return {
    file,
    kind,
    configurations,
    references: [...references],
    hasSources: all.some(({ sources }) => sources.length > 0),
    sdk,
  };
}

export interface Placement {
  output: string;
  /** The project files that it refers to. */
  references: string[];
  /** Takes a sheet's text for a folder, and says what the file is called. */
  addSheet(source: string, textFor: (folder: string) => string): string;
  report: Report;
}

const BUILT_IN_MACROS = /^(ProjectDir|SheetDir|ProjectName|Configuration|CudaToolkitDir)$/;

/** MSBuild takes an unknown macro from the environment, and else as empty. */
function macrosToDeclare(layers: Values[]): string[] {
  const declared = new Set(layers.flatMap((values) => Object.keys(values.get('macros') ?? {})));
  const texts = layers.flatMap((values) =>
    [...values].filter(([key]) => !key.startsWith('build.')).map(([, value]) => JSON.stringify(value)),
  );
  const used = Array.from(texts.join().matchAll(/\$\(([A-Za-z_]\w*)\)/g), ([, name = '']) => name);
  return [...new Set(used)].filter((name) => !declared.has(name) && !BUILT_IN_MACROS.test(name));
}

const textOf = (section: Section) => `${formatSheet({ version: SHEET_VERSION, ...section })}\n`;

export function projectText({ file, configurations, sdk }: ReadProject, placement: Placement): string {
  const { output, report } = placement;
  const [projectFolder, outputFolder] = [path.dirname(file), path.dirname(output)];
  const all = [...configurations.values()];
  const sectionFor = (valuesOf: (converted: Converted) => Values | undefined, sheetFolder?: string) => {
    const destination = { projectFolder, outputFolder, sheetFolder };
    return factored(
      new Map([...configurations].map(([name, one]) => [name, rebase(valuesOf(one) ?? new Map(), destination)])),
    );
  };
  const fixed = (target: string) => `$(SheetDir)/${relativeTo(projectFolder, target)}`;

  for (const { project, sheets, files } of all) {
    const macros = {
      ...Object.fromEntries(sdk.folders.map(([name, folder]) => [name, fixed(folder)])),
      ...(project.get('macros') as object),
    };
    project.set('macros', macros);
    const fromEnvironment = macrosToDeclare([project, ...sheets.values(), ...files.values()]);
    for (const name of fromEnvironment) {
      const message = t`$(${name}) comes from the environment, and is empty where that lacks it.`;
      report.warn({ file, line: null }, message, t`If the build needs it, set ${name} under "macros".`);
    }
    project.set('macros', { ...macros, ...Object.fromEntries(fromEnvironment.map((name) => [name, ''])) });
    if (Object.keys(project.get('macros') ?? {}).length === 0) project.delete('macros');
    append(
      project,
      'references',
      placement.references.map((one) => fixed(path.basename(one) === PROJECT_FILE_NAME ? path.dirname(one) : one)),
    );
    if (projectFolder !== outputFolder && !project.has('run.workingDirectory'))
      project.set('run.workingDirectory', '$(ProjectDir)');
  }

  const sheets = [...new Set(all.flatMap((one) => [...one.sheets.keys()]))].flatMap((source) => {
    const sectionIn = (folder: string) => sectionFor((one) => one.sheets.get(source), folder);
    if (Object.keys(sectionIn(outputFolder)).length === 0) return [];
    return [
      relativeTo(
        outputFolder,
        placement.addSheet(source, (folder) => textOf(sectionIn(folder))),
      ),
    ];
  });
  const files = [...new Set(all.flatMap((one) => [...one.files.keys()]))]
    .map((source) => [relativeTo(outputFolder, source), sectionFor((one) => one.files.get(source))] as const)
    .filter(([, section]) => Object.keys(section).length > 0);
  const { configurations: differing, ...shared } = sectionFor(
    ({ project }) => project,
    isPropertySheet(file) ? outputFolder : undefined,
  );
  const custom = [...configurations.keys()].filter((name) => !STANDARD_CONFIGURATIONS.includes(name));
  const named = { ...Object.fromEntries(custom.map((name) => [name, {}])), ...differing };
  return textOf({
    ...shared,
    ...(sheets.length > 0 && { sheets }),
    ...(Object.keys(named).length > 0 && { configurations: named }),
    ...(files.length > 0 && !isPropertySheet(file) && { files: Object.fromEntries(files) }),
  });
}
