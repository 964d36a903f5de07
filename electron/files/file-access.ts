import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { isInside } from '../../core/paths';
import { UserError } from '../../core/user-error';
import { t } from '../../protocol/i18n';

/** Resolves links in the part of the path that exists. */
async function resolveLinks(file: string): Promise<string> {
  const parent = path.dirname(file);
  return realpath(file).catch(async () =>
    parent === file ? file : path.join(await resolveLinks(parent), path.basename(file)),
  );
}

/** Decides which paths the renderer may touch: the open folder, and single files that the main process names. */
export class FileAccess {
  private readonly allowed = new Set<string>();
  private readonly readable = new Set<string>();

  constructor(
    private readonly folder: string,
    private readonly isTrusted: () => boolean,
  ) {}

  /** Lets the editor open one file beyond the folder, such as the header that a diagnostic points at. */
  allow(file: string): void {
    this.allowed.add(path.resolve(this.folder, file));
  }

  /** Lets the editor show one file beyond the folder and not change it, such as a header of the toolkit. */
  allowReading(file: string): void {
    this.readable.add(path.resolve(this.folder, file));
  }

  isReadOnly(file: string): boolean {
    const target = path.resolve(this.folder, file);
    return this.readable.has(target) && !this.allowed.has(target);
  }

  /** The normalised path, if it may be read. */
  async checkReading(file: string): Promise<string> {
    return this.isReadOnly(file) ? path.resolve(this.folder, file) : this.check(file);
  }

  /** The normalised path, if it may be read and written. */
  async check(file: string): Promise<string> {
    const target = path.resolve(this.folder, file);
    if (this.allowed.has(target)) return target;
    if (this.isReadOnly(target)) throw new UserError('read-only', t`The file is open for reading only.`, { file });
    if (!isInside(this.folder, target)) {
      throw new UserError('outside-folder', t`This file is outside the open folder. Use File > Open File.`, { file });
    }
    // A trusted folder may run code, so its links can reach nothing new.
    if (!this.isTrusted() && !isInside(this.folder, await resolveLinks(target))) {
      throw new UserError('outside-folder', t`This link leads out of the folder. Trust the folder to follow it.`, {
        file,
      });
    }
    return target;
  }

  /** The normalised path, if it may be created, renamed or deleted. These act on a link and not on its target. */
  async checkEntry(file: string): Promise<string> {
    const target = path.resolve(this.folder, file);
    if (target === this.folder || !isInside(this.folder, target)) {
      throw new UserError('outside-folder', t`Only files inside the open folder can be changed here.`, { file });
    }
    await this.check(path.dirname(target));
    return target;
  }
}
