/** The files that a program may read. A stray source file in Downloads must not send all of Downloads to a server. */
import { realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { escapePath, glob } from 'tinyglobby';
import type { RemoteRun } from '../../../protocol/build';
import { listed, sentences, t } from '../../../protocol/i18n';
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
const INCLUDE = /^[ \t]*#[ \t]*include\b.*/gm;
const NUMBER_FORMAT = /%\d*l*[diu]/;
const MAX_NAMES_SHOWN = 5;

export const someOf = (names: string[]): string =>
  listed([...names.slice(0, MAX_NAMES_SHOWN), ...(names.length > MAX_NAMES_SHOWN ? ['...'] : [])]);

const entryOf = (file: string) => ignoringFailure(() => statSync(file));
const isFolder = (file: string) => entryOf(file)?.isDirectory() === true;
const isVisibleIn = (folder: string, file: string) =>
  isInside(folder, file) && !/(^|[\\/])\./.test(path.relative(folder, file));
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
    if (!isFolder(folder) || folder === path.dirname(folder)) return [];
    const parts = path.basename(file).split(NUMBER_FORMAT);
    if (parts.length > 1 && parts.join('').length > 2)
      return [folder, ...(await below(folder, parts.map((part) => escapePath(part)).join('[0-9]*')))];
    // NVIDIA's samples look for their files in there.
    const inData = path.join(folder, 'data', path.basename(file));
    return [folder, ...(entryOf(inData)?.isFile() ? [inData] : [])];
  });
  return [...new Set((await Promise.all(found)).flat())];
}

/** The paths that the sources' strings may be, less the sources' own. */
async function stringsOf(build: PreparedBuild): Promise<string[]> {
  const { project, run, context } = build;
  const sources = (await sourcesOf(context.units, build)).filter(({ file }) => !isInside(context.nativeDir, file));
  const texts = [...sources.map(({ text }) => text.replace(INCLUDE, '')), ...context.settings.defines];
  const words = texts.flatMap((text) =>
    Array.from(text.matchAll(STRING), ([, word = '']) => word.replace(/\\+/g, '/')),
  );
  // A word that happens to be the name of a folder, such as "Pictures", is no sign that the program reads it.
  const isCoincidence = (word: string) =>
    !word.includes('/') && word !== 'data' && isFolder(path.resolve(run.workingDirectory, word));
  return words.filter((word) => (!path.isAbsolute(word) || isInside(project.folder, word)) && !isCoincidence(word));
}

/**
 * Nothing outside the project and its working directory is sent for a string, since the folder above may be the user's
 * home. `withheld` is what the strings name there. `folders` are made empty, for the program to write in.
 */
function besideProject({ project, run }: PreparedBuild, words: string[], isOwn: (file: string) => boolean) {
  const places = [...new Set(words.map((word) => path.resolve(run.workingDirectory, word)))].filter(
    (file) => !isOwn(file) && isVisibleIn(path.dirname(project.folder), file) && !isInside(file, project.folder),
  );
  const folders = places.map((file) => (isFolder(file) ? file : path.dirname(file))).filter(isFolder);
  const exists = (file: string) => entryOf(NUMBER_FORMAT.test(path.basename(file)) ? path.dirname(file) : file);
  return { folders, withheld: places.filter(exists) };
}

export async function dataFilesOf(build: PreparedBuild): Promise<RemoteRun['data']> {
  const { project, run, context, request } = build;
  const isOwn = (file: string) => [project.folder, run.workingDirectory].some((folder) => isVisibleIn(folder, file));
  // A project from elsewhere may hold a link to a key or another hidden file of the user's.
  const leadsToHidden = (file: string) => {
    const [real, from] = [file, project.folder].map((one) => ignoringFailure(() => realpathSync(one)) ?? one);
    return /(^|[\\/])\.(?!\.([\\/]|$))/.test(path.relative(from ?? '', real ?? ''));
  };
  const words = await stringsOf(build);
  const { folders, withheld } = besideProject(build, words, isOwn);
  const named = [...(await filesNamedBy(words, run.workingDirectory, isOwn)), ...folders];
  const patterns = context.settings['remote.files'];
  const matches = patterns.length > 0 ? await glob(patterns, { cwd: project.folder, absolute: true }) : [];
  const asked = new Set(matches.map((file) => path.resolve(file)));
  const isBuilt = (file: string) =>
    file === context.output ||
    (request.buildDir !== undefined && path.dirname(file) === path.resolve(request.buildDir));
  const whole = project.exists
    ? (await below(project.folder, '**', NOT_DATA)).filter((file) => !isBuilt(file) && !leadsToHidden(file))
    : [];
  const isSmall = fits(whole, WHOLE_FOLDER);
  const isAsked = (place: string) =>
    [...asked].some((file) => isInside(entryOf(place) ? place : path.dirname(place), file));
  const missing = withheld.filter((place) => !isAsked(place)).map((file) => path.relative(project.folder, file));
  const note = sentences(
    !isSmall &&
      patterns.length === 0 &&
      t`The project's folder is too large to send whole, so only the files that its sources, its arguments and "remote.files" name are there.`,
    missing.length > 0 &&
      t`Files outside the project are sent only if "remote.files" lists them. Not sent: ${someOf(missing)}`,
  );
  return {
    named: named.filter((file) => file !== context.output && !asked.has(file) && !leadsToHidden(file)),
    others: [...asked, ...(isSmall ? whole : [])],
    note: note || undefined,
  };
}
