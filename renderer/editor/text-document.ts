import pLimit from 'p-limit';
import { createStore } from 'zustand';
import type { FileContent, FileFormat } from '../../protocol/files';
import { t } from '../../protocol/i18n';
import { errorCode, errorMessage, request } from '../ipc';
import { baseName } from '../paths';
import { notify } from '../ui/notifications';
import { monaco } from './monaco';

const BACKUP_DELAY_MS = 200;
/** Copying a large text out of the editor is felt while typing, so large files are backed up less often. */
const BACKUP_CHARACTERS_PER_MS = 2000;

export interface DocumentState {
  dirty: boolean;
  readOnly: boolean;
  format: FileFormat;
  /** How the file on disk relates to the version that this text came from. */
  disk: 'same' | 'changed' | 'deleted';
}

/** The URI of a file's Monaco model, as needed for markers. */
export const uriForPath = (path: string): monaco.Uri => monaco.Uri.file(path);

/** An open file: its Monaco model, its relation to the disk, and its backup. */
export class TextDocument {
  readonly model: monaco.editor.ITextModel;
  readonly state;

  private version: string;
  /** Undefined for text that has never been on disk. */
  private saved?: { editId: number; format: FileFormat };
  /** Set once the user has overruled detection, which would otherwise guess wrong again at each reload. */
  private chosenEncoding?: string;
  private backupTimer?: number;
  private hasBackup: boolean;
  /** Saves, reloads and backups take turns, so none acts on a version that another is replacing. */
  private readonly inTurn = pLimit(1);

  constructor(
    readonly path: string,
    { text, format, version, readOnly }: FileContent,
    { unsaved = false } = {},
  ) {
    this.model = monaco.editor.createModel(text, undefined, uriForPath(path));
    // The editor's option of the same name does not reach a model that is made apart from it.
    this.model.updateOptions({
      bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
    });
    this.state = createStore<DocumentState>(() => ({ dirty: unsaved, readOnly, format, disk: 'same' }));
    this.version = version;
    this.hasBackup = unsaved;
    if (!unsaved) this.markSaved(this.model.getAlternativeVersionId(), format, version);
    this.model.onDidChangeContent(() => this.onEdited());
  }

  get dirty(): boolean {
    return this.state.getState().dirty;
  }

  get content(): FileContent {
    const { format, readOnly } = this.state.getState();
    return { text: this.model.getValue(undefined, true), format, readOnly, version: this.version };
  }

  setFormat(change: Partial<FileFormat>): void {
    this.state.setState(({ format }) => ({ format: { ...format, ...change } }));
    this.onEdited();
  }

  /** Throws, changing nothing, if the file cannot be written or is newer and `overwrite` is not set. */
  save({ overwrite = false, encoding }: { overwrite?: boolean; encoding?: Partial<FileFormat> } = {}): Promise<void> {
    return this.inTurn(async () => {
      const editId = this.model.getAlternativeVersionId();
      const { text, format: current } = this.content;
      const format = { ...current, ...encoding };
      const { version } = await request('files.save', {
        path: this.path,
        text,
        format,
        replaces: overwrite ? null : this.version,
      });
      if (this.model.isDisposed()) return;
      this.chosenEncoding = encoding?.encoding ?? this.chosenEncoding;
      this.markSaved(editId, format, version);
      await this.writeBackup();
    });
  }

  /** Replaces the text with the file's, as an edit that can be undone. */
  reload(encoding?: string): Promise<void> {
    return this.inTurn(async () => {
      this.adopt(await (encoding ? request('files.read', { path: this.path, encoding }) : this.read()));
      this.chosenEncoding = encoding ?? this.chosenEncoding;
    });
  }

  /** Follows the disk when there are no edits to lose, and otherwise records the difference. */
  checkDisk(): Promise<void> {
    return this.inTurn(async () => {
      try {
        const content = await this.read();
        this.state.setState({ readOnly: content.readOnly });
        if (content.version === this.version) this.state.setState({ disk: 'same' });
        else if (this.dirty && content.text !== this.content.text) this.state.setState({ disk: 'changed' });
        else this.adopt(content);
      } catch (error) {
        this.state.setState({ disk: errorCode(error) === 'not-found' ? 'deleted' : 'changed' });
      }
    });
  }

  /** Accepts that the next save replaces what is on disk now. */
  keepEdits(): Promise<void> {
    return this.inTurn(async () => {
      this.version = (await this.read()).version;
      this.saved = undefined;
      this.state.setState({ disk: 'same' });
      this.onEdited();
    });
  }

  /** Brings the backup up to date now. False if that failed. */
  flushBackup(): Promise<boolean> {
    return this.inTurn(() => this.writeBackup());
  }

  /** Discards any edits, and their backup. */
  dispose(): void {
    this.model.dispose();
    void this.flushBackup();
  }

  private read(): Promise<FileContent> {
    return request('files.read', { path: this.path, encoding: this.chosenEncoding }).catch((error: unknown) => {
      if (errorCode(error) !== 'wrong-encoding') throw error;
      return request('files.read', { path: this.path });
    });
  }

  private adopt({ text, format, version, readOnly }: FileContent): void {
    if (this.model.isDisposed()) return;
    const { CRLF, LF } = monaco.editor.EndOfLineSequence;
    this.model.pushStackElement();
    this.model.pushEOL(text.includes('\r\n') ? CRLF : LF);
    this.model.pushEditOperations(null, [this.editTowards(text)], () => null);
    this.model.pushStackElement();
    this.state.setState({ readOnly });
    this.markSaved(this.model.getAlternativeVersionId(), format, version);
  }

  /** Leaves the common start and end alone, so that cursors and markers there stay put. */
  private editTowards(text: string): monaco.editor.IIdentifiedSingleEditOperation {
    const before = this.model.getLinesContent();
    const after = text.split(/\r\n|\r|\n/);
    const limit = Math.min(before.length, after.length) - 1;
    let [head, tail] = [0, 0];
    while (head < limit && before[head] === after[head]) head++;
    while (head + tail < limit && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
    const lastLine = before.length - tail;
    return {
      range: new monaco.Range(head + 1, 1, lastLine, this.model.getLineMaxColumn(lastLine)),
      text: after.slice(head, after.length - tail).join('\n'),
    };
  }

  private markSaved(editId: number, format: FileFormat, version: string): void {
    this.version = version;
    this.saved = { editId, format };
    this.state.setState({ format, disk: 'same' });
    this.onEdited();
  }

  private onEdited(): void {
    const { format, disk } = this.state.getState();
    const dirty = this.saved?.editId !== this.model.getAlternativeVersionId() || this.saved.format !== format;
    if (dirty !== this.dirty) {
      this.state.setState({ dirty });
      if (!dirty && disk === 'changed') void this.checkDisk();
    }
    // Not restarted by each edit, or steady typing would never be backed up.
    const delayMs = BACKUP_DELAY_MS + this.model.getValueLength() / BACKUP_CHARACTERS_PER_MS;
    this.backupTimer ??= window.setTimeout(() => void this.flushBackup(), delayMs);
  }

  private async writeBackup(): Promise<boolean> {
    clearTimeout(this.backupTimer);
    this.backupTimer = undefined;
    const needed = this.dirty && !this.model.isDisposed();
    try {
      if (needed) await request('session.saveBackup', { path: this.path, ...this.content });
      else if (this.hasBackup) await request('session.dropBackup', { path: this.path });
      this.hasBackup = needed;
      return true;
    } catch (error) {
      if (needed)
        notify(
          'warning',
          t`Edits to ${baseName(this.path)} are not being backed up, so save often. ${errorMessage(error)}`,
        );
      return !needed;
    }
  }
}
