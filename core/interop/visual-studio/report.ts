import type { Diagnostic } from '../../../protocol/diagnostic';
import { listed, t } from '../../../protocol/i18n';
import type { ImportCode } from '../../../protocol/interop';
import type { Place } from './xml';

/** What an import changed or dropped. Each thing is said once for a file, however many configurations repeat it. */
export class Report {
  private readonly entries = new Map<string, Diagnostic>();
  private readonly lists = new Map<string, Set<string>>();

  get diagnostics(): Diagnostic[] {
    return [...this.entries.values()];
  }

  changed(place: Place, message: string): void {
    this.add(place, 'import-changed', message);
  }

  dropped(place: Place, message: string): void {
    this.add(place, 'import-dropped', message);
  }

  /** Many things of one sort make one entry: "Label: a, b." */
  list(place: Place, code: ImportCode, label: string, item: string): void {
    const key = `${place.file}\n${label}`;
    const items = (this.lists.get(key) ?? new Set()).add(item);
    this.lists.set(key, items);
    this.add(place, code, label);
    Object.assign(this.entries.get(key) ?? {}, { message: t`${label}: ${listed([...items])}.` });
  }

  /** Something that the user may have to act on. */
  warn(place: Place, message: string, fix?: string): void {
    this.add(place, 'import-attention', message, fix);
  }

  private add({ file, line }: Place, code: ImportCode, message: string, fix?: string): void {
    const key = `${file}\n${message}`;
    const severity = code === 'import-attention' ? 'warning' : 'note';
    if (!this.entries.has(key)) this.entries.set(key, { file, line, severity, code, message, ...(fix && { fix }) });
  }
}
