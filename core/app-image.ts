import fs from 'node:fs';
import path from 'node:path';
import { hashOf } from './fingerprint';

/** The AppImage that holds `file`, if one does. A terminal in another AppImage passes on that one's variables. */
export function runningAppImage(file: string, { APPIMAGE, APPDIR } = process.env): string | undefined {
  return APPDIR && file.startsWith(path.join(APPDIR, path.sep)) ? APPIMAGE : undefined;
}

/**
 * An AppImage is mounted under a new name at every start. Builds name the headers and tools in it, and would all be
 * out of date each time, so they get a copy that stays where it is.
 */
export function lastingCopy(root: string, copiesFolder: string): string {
  const { size, mtimeMs } = fs.statSync(path.join(root, 'dist', 'cli.cjs'));
  const copy = path.join(copiesFolder, hashOf([size, mtimeMs]));
  if (fs.existsSync(copy)) return copy;
  const staging = `${copy}-${process.pid}`;
  try {
    for (const name of ['dist', 'native-kernels', 'resources']) {
      fs.cpSync(path.join(root, name), path.join(staging, name), { recursive: true });
    }
    fs.renameSync(staging, copy);
  } catch {
    // Another start was quicker, or the folder cannot be written, which only costs time.
    if (fs.existsSync(staging)) fs.rmSync(staging, { recursive: true });
  }
  return fs.existsSync(copy) ? copy : root;
}
