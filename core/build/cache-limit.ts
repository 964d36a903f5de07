/** Keeps the cache under its limit, by deleting the entries, work folders and shared runtimes that were used longest ago. */
import { randomUUID } from 'node:crypto';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { lstat, readdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { ignoringFailure } from '../ignoring-failure';
import { cachePath } from '../paths';
import { entriesFolder, growthFile, isEntryName, noteGrowth } from './content-cache';
import { ifUnlocked } from './folder-lock';
import { isWorkFolder, workFolderLock, workFoldersRoot } from './work-folder';

const DEFAULT_LIMIT_MB = 5000;
/** Measuring takes a while, so it waits until the cache may have grown by this much of the limit, and leaves that room. */
const HEADROOM = 0.1;
/** A program that was only just built is about to be run. */
const RECENT_MS = 60_000;

interface Item {
  file: string;
  bytes: number;
  usedMs: number;
  isFolder: boolean;
}

function limitBytes(): number {
  const megabytes = Number(process.env.WARPBENCH_CACHE_LIMIT_MB);
  return (megabytes > 0 ? megabytes : DEFAULT_LIMIT_MB) * 1e6;
}

const sum = (numbers: number[]) => numbers.reduce((total, one) => total + one, 0);

const DISCARDED = /^discarded-[\da-f-]{36}$/;
const SHARED = /^(cpu|lab-[a-z]+|tracer|guard|device-query)-[\da-f]{12}$/;
const isOwnEntry = (file: string) => isEntryName(path.basename(file));
const isOwnFolder = (folder: string) => DISCARDED.test(path.basename(folder)) || isWorkFolder(folder);
const isOwnShared = (folder: string) => [DISCARDED, SHARED].some((name) => name.test(path.basename(folder)));

/** Links are not followed: they lead to the user's own files. */
async function measureItems(folder: string, isWanted: (file: string) => boolean = () => true): Promise<Item[]> {
  const files = (await readdir(folder).catch(() => [])).map((name) => path.join(folder, name));
  const items = await Promise.all(
    files.filter(isWanted).map(async (file) => {
      const info = await lstat(file).catch(() => undefined);
      if (!info) return [];
      const isFolder = info.isDirectory();
      const bytes = isFolder ? sum((await measureItems(file)).map((item) => item.bytes)) : info.size;
      return [{ file, bytes, usedMs: info.mtimeMs, isFolder }];
    }),
  );
  return items.flat();
}

async function measureCache(): Promise<Item[]> {
  const [entries, ...folders] = await Promise.all([
    measureItems(entriesFolder(), isOwnEntry),
    measureItems(workFoldersRoot(), isOwnFolder),
    measureItems(cachePath('shared'), isOwnShared),
  ]);
  return [...entries.filter(({ isFolder }) => !isFolder), ...folders.flat().filter(({ isFolder }) => isFolder)];
}

async function remove({ file, isFolder }: Item, startedMs: number): Promise<boolean> {
  if (!isFolder) return rm(file, { force: true }).then(() => true);
  // It may have been used since it was measured.
  if ((await lstat(file)).mtimeMs > startedMs - RECENT_MS) return false;
  // Moved first, so that a build waiting for the lock starts in an empty folder.
  const discarded = path.join(path.dirname(file), `discarded-${randomUUID()}`);
  if (!(await ifUnlocked(workFolderLock(file), () => rename(file, discarded)))) return false;
  await rm(discarded, { recursive: true, force: true });
  return true;
}

/** `made` are the files that a build has just written. It needs what it has used since it started, such as its libraries. */
export async function limitCache(made: string[], startedMs = Date.now()): Promise<void> {
  noteGrowth(sum(made.map((file) => ignoringFailure(() => statSync(file).size) ?? 0)));
  const limit = limitBytes();
  const growth = ignoringFailure(() => readFileSync(growthFile(), 'utf8')) ?? '';
  if (sum(growth.split('\n').map(Number)) < limit * HEADROOM) return;
  ignoringFailure(() => writeFileSync(growthFile(), ''));
  const items = await measureCache();
  let excess = sum(items.map(({ bytes }) => bytes)) - limit * (1 - HEADROOM);
  for (const item of items.sort((a, b) => a.usedMs - b.usedMs)) {
    if (excess <= 0) return;
    if (await remove(item, startedMs).catch(() => false)) excess -= item.bytes;
  }
}
