import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { t } from '../../../protocol/i18n';
import { readTextFile } from '../../text/text-file';
import { findFrom, foldersFrom } from './windows-paths';
import { invalidProject, type Place } from './xml';

export interface SolutionProject extends Place {
  name: string;
  id: string;
  written: string;
  /** Undefined if it is not on disk. */
  found: string | undefined;
  /** The ids of the projects that are built first. */
  dependencies: string[];
  /** From the solution's `Release|x86` to the project's `Release|Win32`. */
  configurations: Map<string, string>;
}

const SOLUTION_FOLDER = '2150E333-8FDC-42A3-9474-1A3956D46DE8';

export async function readSolution(file: string): Promise<SolutionProject[]> {
  const lines = (await readTextFile(file)).text.split(/\r\n?|\n/).map((line) => line.trim());
  if (!lines.some((line) => line.includes('Visual Studio Solution File')))
    throw invalidProject(
      { file, line: 1 },
      t`This is not a solution: it lacks the line "Microsoft Visual Studio Solution File".`,
    );
  const projects: SolutionProject[] = [];
  let current: SolutionProject | undefined;
  for (const [index, text] of lines.entries()) {
    const place = { file, line: index + 1 };
    if (text.startsWith('<<<<<<< ')) throw invalidProject(place, t`The solution has an unresolved merge conflict.`);
    if (/^Project\s*\(/.test(text)) {
      const [type = '', name = '', written = '', id] = Array.from(text.matchAll(/"([^"]*)"/g), (match) => match[1]);
      if (id === undefined) throw invalidProject(place, t`Expected Project("{TYPE}") = "NAME", "PATH", "{ID}".`);
      const found = findFrom(path.dirname(file), written);
      current = { ...place, name, id: id.toUpperCase(), written, found, dependencies: [], configurations: new Map() };
      if (!type.toUpperCase().includes(SOLUTION_FOLDER)) projects.push(current);
    }
    if (text === 'EndProject') current = undefined;
    const [, id = '', from, to = ''] = /^(\{[\w-]+\})(?:\.(.+)\.ActiveCfg)?\s*=\s*(.*)/.exec(text) ?? [];
    if (from) projects.find((project) => project.id === id.toUpperCase())?.configurations.set(from, to);
    else if (id) current?.dependencies.push(id.toUpperCase());
  }
  if (current) throw invalidProject(current, t`The solution ends before the EndProject of ${current.name}.`);
  return projects;
}

/** The nearest solution that lists a project, which `$(SolutionDir)` needs when the project is imported alone. */
export async function findSolution(project: string): Promise<string | undefined> {
  for (const folder of foldersFrom(path.dirname(project)).slice(0, 4)) {
    const names = (await readdir(folder).catch(() => [])).filter((name) => /\.sln$/i.test(name));
    for (const file of names.map((name) => path.join(folder, name))) {
      if ((await readSolution(file).catch(() => [])).some(({ found }) => found === project)) return file;
    }
  }
  return undefined;
}
