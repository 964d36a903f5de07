import { createHash } from 'node:crypto';
import { mkdir, readdir } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { configPath } from '../core/paths';
import { t } from '../protocol/i18n';
import { backupSchema, layoutSchema, type Backup, type Layout } from '../protocol/session';
import { StoredFile } from './stored-file';

const nameFor = (file: string) => createHash('sha256').update(file).digest('hex').slice(0, 24);

const MAX_OUTSIDE_FILES = 500;

const outsideFilesSchema = z.object({ files: z.array(z.string()) });

type OutsideAccess = 'editable' | 'readOnly';

/** One folder's layout and unsaved edits, kept with the user's settings and never in the folder. */
export class SessionStore {
  private readonly layout: StoredFile<Layout>;
  private readonly outsideFiles: Record<OutsideAccess, StoredFile<z.infer<typeof outsideFilesSchema>>>;
  private readonly backupFolder: string;
  private readonly backups = new Map<string, StoredFile<Backup>>();

  constructor(
    folder: string,
    private readonly warn: (message: string) => void,
  ) {
    const stored = (name: string) => configPath('workspaces', nameFor(folder), name);
    this.layout = new StoredFile(stored('layout.json'), layoutSchema, t`The window layout`, warn);
    const fileList = (name: string) =>
      new StoredFile(stored(name), outsideFilesSchema, t`The list of files opened from other folders`, warn);
    this.outsideFiles = { editable: fileList('outside-files.json'), readOnly: fileList('read-only-files.json') };
    this.backupFolder = stored('backups');
  }

  async loadLayout(): Promise<Layout | null> {
    return (await this.layout.read()) ?? null;
  }

  saveLayout(layout: Layout): Promise<void> {
    return this.layout.write(layout);
  }

  /** The files beyond the folder that were opened, so that their tabs work after a restart. */
  async loadOutsideFiles(access: OutsideAccess = 'editable'): Promise<string[]> {
    return (await this.outsideFiles[access].read())?.files ?? [];
  }

  saveOutsideFiles(files: string[], access: OutsideAccess = 'editable'): Promise<void> {
    return this.outsideFiles[access].write({ files: files.slice(-MAX_OUTSIDE_FILES) });
  }

  async loadBackups(): Promise<Backup[]> {
    const names = (await readdir(this.backupFolder).catch(() => [])).filter((name) => name.endsWith('.json'));
    const backups = await Promise.all(names.map((name) => this.backupNamed(name).read({ mayWait: true })));
    return backups.filter((backup) => backup !== undefined);
  }

  async saveBackup(backup: Backup): Promise<void> {
    // A backup must not be readable by more people than the file it stands for.
    await mkdir(this.backupFolder, { recursive: true, mode: 0o700 });
    await this.backupNamed(`${nameFor(backup.path)}.json`).write(backup);
  }

  dropBackup(file: string): Promise<void> {
    return this.backupNamed(`${nameFor(file)}.json`).remove();
  }

  private backupNamed(name: string): StoredFile<Backup> {
    const backup =
      this.backups.get(name) ??
      new StoredFile(path.join(this.backupFolder, name), backupSchema, t`Unsaved edits`, this.warn);
    this.backups.set(name, backup);
    return backup;
  }
}
