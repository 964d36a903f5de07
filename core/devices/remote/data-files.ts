/** The files that a program may read. A stray source file in Downloads must not send all of Downloads to a server. */
import { realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { escapePath, glob } from 'tinyglobby';
import { t } from '../../../protocol/i18n';
import type { PreparedBuild } from '../../build/prepare';
import { sourcesOf } from '../../build/unit-sources';
import { ignoringFailure } from '../../ignoring-failure';
import { isInside } from '../../paths';

const MEBIBYTE = 1024 ** 2;
/** A project's whole folder goes along if it is no larger. */
export const WHOLE_FOLDER = { files: 2000, bytes: 64 * MEBIBYTE };
/** For the files that sources and arguments name. Those of `remote.files` have no limit. */
export const NAMED_FILES = { files: 10_000, bytes: 1024 * MEBIBYTE };

/** Left out of a whole folder, as hidden files are. */
const NOT_DATA = ['**/node_modules', '**/__pycache__', '**/CMakeFiles', '**/*.{o,obj,pdb,exe,dll,ipch,sdf}'];
const STRING = /"((?:[^"\\\n]|\\.){1,300})"/g;
const NUMBER_FORMAT = /%\d*l*[diu]/;

const entryOf = (file: string) => ignoringFailure(() => statSync(file));
export const bytesOf = (files: string[]): number => files.reduce((sum, file) => sum + (entryOf(file)?.size ?? 0), 0);

export const fits = (files: string[], limit: typeof WHOLE_FOLDER): boolean =>
  files.length <= limit.files && bytesOf(files) <= limit.bytes;

const below = async (folder: string, pattern = '**', ignore: string[] = []) =>
  (await glob(pattern, { cwd: folder, absolute: true, onlyFiles: false, followSymbolicLinks: false, ignore })).map(
    (file) => path.resolve(file),
  );

/**
 * The files and folders that these words lead to from the working directory, as far as `isAllowed`. A file that does
 * not exist yet needs its folder.
 */
export async function filesNamedBy(words: string[], directory: string, isAllowed: (file: string) => boolean) {
  const found = [...new Set(words)].map(async (word) => {
    const file = path.resolve(directory, word);
    // The working directory itself, or one above it, is named by any "." or "/".
    if (word.includes('\0') || isInside(file, directory) || !isAllowed(file)) return [];
    const [entry, folder] = [entryOf(file), path.dirname(file)];
    if (entry) return entry.isDirectory() ? [file, ...(await below(file))] : [file];
    if (!entryOf(folder)?.isDirectory() || folder === path.dirname(folder)) return [];
    const parts = path.basename(file).split(NUMBER_FORMAT);
    if (parts.length > 1 && parts.join('').length > 2)
      return [folder, ...(await below(folder, parts.map((part) => escapePath(part)).join('[0-9]*')))];
    // NVIDIA's samples look for their files in there.
    const inData = path.join(folder, 'data', path.basename(file));
    return [folder, ...(entryOf(inData)?.isFile() ? [inData] : [])];
  });
  return [...new Set((await Promise.all(found)).flat())];
}

export async function dataFilesOf(build: PreparedBuild): Promise<{ named: string[]; others: string[]; note?: string }> {
  const { project, run, context, request } = build;
  const sources = (await sourcesOf(context.units, build)).filter(({ file }) => !isInside(context.nativeDir, file));
  const texts = [...sources.map(({ text }) => text), ...context.settings.defines];
  const words = texts.flatMap((text) =>
    Array.from(text.matchAll(STRING), ([, word = '']) => word.replace(/\\+/g, '/')),
  );
  const isVisibleIn = (folder: string, file: string) =>
    isInside(folder, file) && !/(^|[\\/])\./.test(path.relative(folder, file));
  // "../data/in.bin" is common, and anything further off is for "remote.files" to name.
  const isNear = (file: string) =>
    [path.dirname(project.folder), run.workingDirectory].some((folder) => isVisibleIn(folder, file));
  // A project from elsewhere may hold a link to a key or another hidden file of the user's.
  const leadsToHidden = (file: string) => {
    const [real, from] = [file, project.folder].map((one) => ignoringFailure(() => realpathSync(one)) ?? one);
    return /(^|[\\/])\.(?!\.([\\/]|$))/.test(path.relative(from ?? '', real ?? ''));
  };
  const usable = words.filter((word) => !path.isAbsolute(word) || isInside(project.folder, word));
  // A word that happens to be the name of a folder, such as "Pictures", is no sign that the program reads it.
  const isCoincidence = (word: string) =>
    !word.includes('/') && word !== 'data' && entryOf(path.resolve(run.workingDirectory, word))?.isDirectory();
  const named = await filesNamedBy(
    usable.filter((word) => !isCoincidence(word)),
    run.workingDirectory,
    isNear,
  );
  const patterns = context.settings['remote.files'];
  const listed = patterns.length > 0 ? await glob(patterns, { cwd: project.folder, absolute: true }) : [];
  const isBuilt = (file: string) =>
    file === context.output ||
    (request.buildDir !== undefined && path.dirname(file) === path.resolve(request.buildDir));
  const whole = project.exists
    ? (await below(project.folder, '**', NOT_DATA)).filter((file) => !isBuilt(file) && !leadsToHidden(file))
    : [];
  const others = listed.map((file) => path.resolve(file));
  const found = {
    named: named.filter((file) => file !== context.output && !others.includes(file) && !leadsToHidden(file)),
    others,
  };
  if (fits(whole, WHOLE_FOLDER)) return { ...found, others: [...others, ...whole] };
  const note = t`The project's folder is too large to send whole, so only the files that its sources, its arguments and "remote.files" name are there.`;
  return { ...found, note: patterns.length > 0 ? undefined : note };
}
