/** Imports a solution, a project or a property sheet. No program is started and no file is replaced. */
import { lstatSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { PROJECT_FILE_NAME } from '../../../protocol/file-kinds';
import { t } from '../../../protocol/i18n';
import { isVisualStudioFile, type ImportedFile, type ImportResult } from '../../../protocol/interop';
import { ignoringFailure } from '../../ignoring-failure';
import { isInside } from '../../paths';
import { asUserError, UserError } from '../../user-error';
import { writeNewFile } from '../../text/text-file';
import { isPropertySheet, projectText, readProject, type ReadProject } from './import-project';
import { Report } from './report';
import { findSolution, readSolution, type SolutionProject } from './solution';
import { loadMsBuild } from './vcproj';
import { isFile } from './windows-paths';
import { invalidProject, type Element } from './xml';

export interface ImportRequest {
  file: string;
  /** Where the SDK is that the project was copied out of. */
  sdk?: string;
}

export interface ImportPlan extends ImportResult {
  texts: Map<string, string>;
}

const isSolution = (file: string) => /\.sln$/i.test(file);
const isThere = (file: string) => lstatSync(file, { throwIfNoEntry: false }) !== undefined;

function cppProjects(listed: SolutionProject[], report: Report): string[] {
  return listed.flatMap((project) => {
    const { name, written, found } = project;
    if (!/\.vcx?proj$/i.test(written)) report.dropped(project, t`${name} is not a C++ project.`);
    else if (found && isFile(found)) return [found];
    else report.warn(project, t`The project ${written} is not here.`);
    return [];
  });
}

/** The projects asked for, and all that they refer to. */
async function readProjects({ file, sdk }: ImportRequest, solution: string | undefined, report: Report) {
  const listed = solution ? await readSolution(solution) : [];
  const documents = new Map<string, Promise<Element>>();
  const load = (one: string) =>
    documents.get(one) ?? (documents.set(one, loadMsBuild(one)).get(one) as Promise<Element>);
  const builderOf = (library: string) =>
    listed.find(({ name, found }) => name.toLowerCase() === library && /\.vcx?proj$/i.test(found ?? ''))?.found;
  const wanted = new Set(isSolution(file) ? cppProjects(listed, report) : [file]);
  if (wanted.size === 0)
    throw invalidProject({ file, line: null }, t`The solution has no C++ project that is on disk.`);
  const projects: ReadProject[] = [];
  const failures: UserError[] = [];
  for (const one of wanted) {
    const entry = listed.find(({ found }) => found === one);
    const mapping = entry?.configurations ?? new Map<string, string>();
    try {
      const project = await readProject({ file: one, solution, mapping, sdk, report, load, builderOf });
      const dependencies = cppProjects(
        listed.filter(({ id }) => entry?.dependencies.includes(id)),
        report,
      );
      project.references = [...new Set([...project.references, ...dependencies])].filter((other) => other !== one);
      for (const reference of project.references) wanted.add(reference);
      projects.push(project);
    } catch (error) {
      const known = asUserError(error);
      if (!known || one === file) throw error;
      failures.push(known);
      const { file: place = one, line = null } = known.details;
      report.warn({ file: place, line }, t`${path.basename(one)} is not imported. ${known.message}`);
    }
  }
  if (projects.length === 0) throw failures[0];
  // Some only group headers. As references they would fail every build.
  const kept = projects.filter((project) => project.hasSources || project.file === file);
  for (const { file: empty } of projects.filter(({ hasSources }) => !hasSources && !isPropertySheet(file))) {
    const place = { file: empty, line: null };
    if (empty === file || kept.length === 0) report.warn(place, t`The project has no source file that exists.`);
    else report.dropped(place, t`${path.basename(empty)} has nothing to compile.`);
  }
  return kept.length > 0 ? kept : projects;
}

/** The project that a solution stands for: its first program, as in Visual Studio, and one with CUDA before others. */
function startupProject(projects: ReadProject[]): ReadProject | undefined {
  const programs = projects.filter(({ kind }) => kind === 'executable');
  const hasCuda = ({ configurations, references }: ReadProject) =>
    references.length > 0 ||
    [...configurations.values()].some(({ sources }) => sources.some((one) => /\.cu$/i.test(one)));
  return programs.find(hasCuda) ?? programs[0] ?? projects[0];
}

export async function planImport(request: ImportRequest): Promise<ImportPlan> {
  const file = path.resolve(request.file);
  if (!isThere(file)) throw new UserError('usage', t`${file} does not exist.`);
  if (!isVisualStudioFile(file))
    throw new UserError('usage', t`${file} is not a .sln, .vcxproj, .vcproj or .props file.`);
  const sdk = request.sdk === undefined ? undefined : path.resolve(request.sdk);
  if (sdk && !isThere(sdk)) throw new UserError('usage', t`${sdk} does not exist.`);
  const report = new Report();
  const solution = isSolution(file) ? file : await findSolution(file);
  const projects = await readProjects({ file, sdk }, solution, report);
  const main = isSolution(file) ? startupProject(projects) : projects[0];

  const sheetName = (source: string, suffix = '') => `${path.parse(source).name}${suffix}.sheet.json`;
  const output = path.join(path.dirname(file), isPropertySheet(file) ? sheetName(file) : PROJECT_FILE_NAME);
  const outputs = new Map([[main?.file, output]]);
  for (const { file: source } of projects.filter((project) => project !== main)) {
    const { dir, name, base } = path.parse(source);
    const names = [PROJECT_FILE_NAME, `${name}.${PROJECT_FILE_NAME}`, `${base}.${PROJECT_FILE_NAME}`];
    const free = names.map((one) => path.join(dir, one)).find((one) => ![...outputs.values()].includes(one));
    outputs.set(source, free ?? '');
  }

  const [texts, files] = [new Map<string, string>(), [] as ImportedFile[]];
  const add = (target: string, source: string, text: string) => {
    if (!texts.has(target)) files.push({ file: target, source, exists: isThere(target) });
    texts.set(target, text);
    return target;
  };
  for (const project of projects) {
    const own = outputs.get(project.file) ?? '';
    /** Projects share a sheet when it comes out the same for each. */
    const addSheet = (source: string, textFor: (folder: string) => string) => {
      const folder = path.dirname(isInside(path.dirname(solution ?? file), source) ? source : own);
      const text = textFor(folder);
      for (let attempt = 1; ; attempt++) {
        const target = path.join(folder, sheetName(source, attempt > 1 ? `-${attempt}` : ''));
        const present =
          texts.get(target) ?? (isFile(target) ? ignoringFailure(() => readFileSync(target, 'utf8')) : undefined);
        if (present === text || (present === undefined && !isThere(target) && target !== output))
          return add(target, source, text);
      }
    };
    const references = project.references.flatMap((one) => outputs.get(one) ?? []);
    add(own, project.file, projectText(project, { output: own, references, addSheet, report }));
    if (own !== output && isThere(own))
      report.warn({ file: own, line: null }, t`This project file was already there, and is kept as it is.`);
  }
  const needsSdk = projects.some((project) => project.sdk.isIncomplete);
  return { output, files, needsSdk, diagnostics: report.diagnostics, texts };
}

export async function writeImport({ output, files, texts }: ImportPlan): Promise<void> {
  if (isThere(output)) {
    throw new UserError('file-exists', t`${path.basename(output)} already exists, and an import replaces nothing.`, {
      file: output,
      fix: t`Rename or delete it, then import again.`,
    });
  }
  // The main file comes last, so an import that fails half-way can be repeated.
  const missing = files.filter(({ exists, file }) => !exists && file !== output).map(({ file }) => file);
  for (const file of [...missing, output]) await writeNewFile(file, texts.get(file) ?? '');
}
