/** Temporary files carry their maker's process id, so that what a killed process left can be told from what is in use. */
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readlinkSync, rmSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import path from 'node:path';
import { hashOf } from './fingerprint';
import { ignoringFailure } from './ignoring-failure';

/** A process id means nothing on another machine, or in another container, that shares the folder. */
const MACHINE = hashOf([hostname(), ignoringFailure(() => readlinkSync('/proc/self/ns/pid'))], 6);
const SCRATCH_NAME = new RegExp(String.raw`^\.?warpbench-${MACHINE}-(\d+)-[\da-f]{8}$`);

export const scratchName = (): string => `warpbench-${MACHINE}-${process.pid}-${randomBytes(4).toString('hex')}`;

function isAbandoned(name: string): boolean {
  const pid = SCRATCH_NAME.exec(name)?.[1];
  try {
    return pid !== undefined && !process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** Deletes what has a `scratchName`, hidden or not, and whose maker has ended. Never fails. */
export async function removeAbandoned(folder: string): Promise<void> {
  const names = (await readdir(folder).catch(() => [])).filter(isAbandoned);
  await Promise.allSettled(names.map((name) => rm(path.join(folder, name), { recursive: true, force: true })));
}

const made = new Set<string>();

/** The app may quit while a run is still clearing up. */
function removeMade(): void {
  for (const folder of made) ignoringFailure(() => rmSync(folder, { recursive: true, force: true }));
}

function newScratchFolder(parent = tmpdir()): string {
  const folder = path.join(parent, scratchName());
  mkdirSync(folder, { mode: 0o700 });
  if (made.size === 0) process.once('exit', removeMade);
  for (const earlier of made) if (!existsSync(earlier)) made.delete(earlier);
  made.add(folder);
  return folder;
}

/** A new folder that only this user can enter. The caller deletes it; if it is killed first, the next caller does. */
export async function makeScratchFolder(parent = tmpdir()): Promise<string> {
  await removeAbandoned(parent);
  return newScratchFolder(parent);
}

/** One that is made only if it is asked for. */
export function scratchOnDemand(): { get: () => string; remove: () => Promise<void> } {
  let folder: string | undefined;
  return {
    get: () => (folder ??= newScratchFolder()),
    remove: () => (folder ? rm(folder, { recursive: true, force: true }) : Promise.resolve()),
  };
}
