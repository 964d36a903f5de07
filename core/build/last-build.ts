/** Answers a build in which nothing has changed from what the last one looked at, without reading any source. */
import { statSync } from 'node:fs';
import path from 'node:path';
import { parseDeviceChoice, type BuildEvent, type BuildResult } from '../../protocol/build';
import { language } from '../../protocol/i18n';
import { stampOf, stampOfEntry } from '../fingerprint';
import { ignoringFailure } from '../ignoring-failure';
import { installedPath, isInside } from '../paths';
import { listedSources } from '../project/sources';
import { findToolchain, type Toolchain } from '../toolchain/toolchain';
import { cacheKey, markUsed, readEntry, writeEntry } from './content-cache';
import type { FileStamps } from './file-stamps';
import { findFastLinker } from './linker';
import type { BuildRequest, PreparedBuild } from './prepare';

export interface Report {
  events: BuildEvent[];
  result: Omit<BuildResult, 'elapsedMs'>;
}

interface LastBuild extends Report {
  project: { folder: string; file: string };
  workDir: string;
  circumstances: string;
  patterns: string[];
  /** A hash of what they match. */
  matches: string;
  /** Every file and folder that was read or looked for. Null if it did not exist. */
  stamps: [file: string, stamp: string | null][];
}

/** A file's time can be a clock tick before the moment it was saved. */
const SETTLED_MS = 20;

function keyOf({ rebuild, drafts, ...request }: BuildRequest): string | undefined {
  return rebuild || drafts?.size || parseDeviceChoice(request.device).host
    ? undefined
    : cacheKey(['last build', language(), process.cwd(), { ...request, toolchain: undefined }]);
}

/** Sheets may use any variable, and the toolchain's environment has them all. */
const circumstancesOf = (toolchain: Toolchain) =>
  cacheKey([toolchain, process.env.PATH, findFastLinker(toolchain), stampOf(installedPath('dist', 'cli.cjs'))]);

const stateOf = (file: string) => ignoringFailure(() => statSync(file, { throwIfNoEntry: false }));

async function recall(request: BuildRequest): Promise<Report | undefined> {
  const key = keyOf(request);
  const last = key === undefined ? undefined : readEntry<LastBuild>(key)?.facts;
  if (!last) return undefined;
  for (const [file, stamp] of last.stamps) {
    const info = stateOf(file);
    if ((info ? stampOfEntry(info) : null) !== stamp) return undefined;
  }
  const { project, patterns } = last;
  const toolchain = request.toolchain ?? (await findToolchain(project.folder));
  if (circumstancesOf(toolchain) !== last.circumstances) return undefined;
  if (cacheKey(await listedSources(patterns, project)) !== last.matches) return undefined;
  markUsed(last.workDir);
  return last;
}

/** Reports what a build would if it is certain that there is nothing to do, and otherwise nothing. */
export async function repeatLastBuild(
  request: BuildRequest,
  onEvent?: (event: BuildEvent) => void,
): Promise<BuildResult | undefined> {
  const startedMs = performance.now();
  // A real build explains whatever is wrong.
  const last = await recall(request).catch(() => undefined);
  if (!last) return undefined;
  const result = { ...last.result, elapsedMs: Math.round(performance.now() - startedMs) };
  for (const event of [...last.events, { type: 'result', result } as const]) onEvent?.(event);
  return result;
}

/** All that planning looked at. */
function consultedBy({ request, project, context: { settings }, index }: PreparedBuild): string[] {
  const libraries = settings['link.libraries'].filter((library) => path.isAbsolute(library));
  return [
    ...[project.document, ...project.sheets].map(({ file }) => file),
    ...(project.entry ? [path.resolve(request.target)] : []),
    ...(settings.sources.length === 0 || project.entry ? [project.folder] : []),
    // A library that is given by its file name is looked for in all of these.
    ...(libraries.length > 0 ? [project.folder, ...settings['link.libraryDirs']] : []),
    ...index.consulted,
  ];
}

/** After a build in which every step is recorded as up to date. `seen` is what its steps depend on. */
export function rememberBuild(build: PreparedBuild, seen: FileStamps, report: Report, startedMs: number): void {
  const { request, project, workDir, steps, context } = build;
  const key = keyOf(request);
  if (key === undefined) return;
  const outputs = new Set(steps.map(({ output }) => output));
  const stamps: LastBuild['stamps'] = [];
  for (const file of new Set([...consultedBy(build), ...seen.files])) {
    if (!path.isAbsolute(file) || outputs.has(file) || (file.startsWith(workDir) && isInside(workDir, file))) {
      // As it was while the work folder was locked.
      stamps.push([seen.resolve(file), seen.of(file)?.stamp ?? null]);
      continue;
    }
    const info = stateOf(file);
    // Saved or deleted since the build began, so the build may have seen it either way.
    if (info ? info.ctimeMs > startedMs - SETTLED_MS : seen.of(file) || build.index.has(file)) return;
    stamps.push([file, info ? stampOfEntry(info) : null]);
  }
  const place = { folder: project.folder, file: project.file };
  const facts: LastBuild = {
    events: report.events.flatMap((event): BuildEvent[] => {
      if (event.type === 'step-end') return event.log.trim() ? [{ ...event, ran: false, why: undefined }] : [];
      return event.type === 'start' ? [event] : [];
    }),
    result: { ...report.result, rebuilt: [], why: {} },
    project: place,
    workDir,
    circumstances: circumstancesOf(context.toolchain),
    patterns: context.settings.sources,
    matches: cacheKey(build.listed),
    stamps,
  };
  writeEntry(key, { facts, contents: [] });
}
