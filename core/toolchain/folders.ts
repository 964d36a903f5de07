import { readdirSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { makeScratchFolder } from '../scratch';
import { newestFirst } from './versions';

export function resolveLinks(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    return file;
  }
}

/** The paths of a folder's entries, with the highest numbered first. None if it cannot be read. */
export function entriesOf(folder: string, pattern = /./): string[] {
  try {
    return newestFirst(readdirSync(folder).filter((name) => pattern.test(name))).map((name) => path.join(folder, name));
  } catch {
    return [];
  }
}

export async function inScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await makeScratchFolder();
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
