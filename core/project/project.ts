import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { STANDARD_CONFIGURATIONS } from '../../protocol/build';
import { PROJECT_FILE_NAME } from '../../protocol/file-kinds';
import { t } from '../../protocol/i18n';
import type { SheetKind } from '../../protocol/sheet-schema';
import { readTextFile } from '../text/text-file';
import { UserError } from '../user-error';
import { expandMacros, toSlashes } from './macros';
import { EMPTY_SHEET_TEXT, parseSheet, sheetError, type SheetDocument } from './sheet-document';

export interface ProjectLocation {
  folder: string;
  /** Need not exist: a folder without one has default properties. */
  file: string;
  /** Set when the user named one source file. */
  entry?: string;
}

export interface Project extends ProjectLocation {
  exists: boolean;
  document: SheetDocument;
  /** Weakest first, each once. */
  sheets: SheetDocument[];
}

/** `target` is a source file, a folder or a project file. */
export async function locateProject(target: string): Promise<ProjectLocation> {
  if (!existsSync(target)) throw new UserError('usage', t`${path.resolve(target)} does not exist.`);
  const absolute = path.resolve(target);
  if ((await stat(absolute)).isDirectory()) return { folder: absolute, file: path.join(absolute, PROJECT_FILE_NAME) };
  const folder = path.dirname(absolute);
  if (/\.jsonc?$/i.test(absolute)) return { folder, file: absolute };
  return { folder, file: path.join(folder, PROJECT_FILE_NAME), entry: absolute };
}

/** Texts to use in place of what is on disk, by path. */
export type Drafts = ReadonlyMap<string, string>;

async function readSheet(file: string, kind: SheetKind, drafts?: Drafts): Promise<SheetDocument> {
  return parseSheet(file, kind, drafts?.get(file) ?? (await readTextFile(file)).text);
}

export async function loadProject(location: ProjectLocation, drafts?: Drafts): Promise<Project> {
  const exists = drafts?.has(location.file) || existsSync(location.file);
  const document = exists
    ? await readSheet(location.file, 'project', drafts)
    : parseSheet(location.file, 'project', EMPTY_SHEET_TEXT);
  const sheets = new Map<string, SheetDocument>();

  async function loadInherited(owner: SheetDocument, chain: string[]): Promise<void> {
    const folder = path.dirname(owner.file);
    const macros = new Map(Object.entries({ ...process.env, ProjectDir: location.folder, SheetDir: folder }));
    for (const [index, written] of (owner.sheet.sheets ?? []).entries()) {
      const fail = (message: string) => sheetError(owner, ['sheets', index], message);
      const file = path.resolve(
        folder,
        expandMacros(toSlashes(written), (name) => macros.get(name), fail),
      );
      if (!existsSync(file)) throw fail(t`${file} does not exist`);
      const identity = await realpath(file);
      if (chain.includes(identity)) throw fail(t`${path.basename(file)} ends up inheriting from itself`);
      if (sheets.has(identity)) continue;
      const sheet = await readSheet(file, 'sheet', drafts);
      await loadInherited(sheet, [...chain, identity]);
      sheets.set(identity, sheet);
    }
  }

  await loadInherited(document, []);
  return { ...location, exists, document, sheets: [...sheets.values()] };
}

export function configurationNames(project: Project): string[] {
  const sections = [project.document, ...project.sheets].flatMap(({ sheet }) => [
    sheet,
    ...Object.values(sheet.files ?? {}),
  ]);
  const declared = sections.flatMap((section) => Object.keys(section.configurations ?? {}));
  return [...new Set([...STANDARD_CONFIGURATIONS, ...declared])];
}
