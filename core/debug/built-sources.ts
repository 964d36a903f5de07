import { stat } from 'node:fs/promises';
import { readTextFile } from '../text/text-file';
import { SourceFacts } from './source-facts';

/** The program's source files. Each is read once, since the user may save edits while it runs. */
export class BuiltSources {
  private readonly startedMs = Date.now();
  private readonly known = new Map<string, Promise<SourceFacts | undefined>>();

  /** Undefined if the file cannot be read, or was already no longer what was built. */
  of(file: string): Promise<SourceFacts | undefined> {
    const facts = this.known.get(file) ?? this.read(file).catch(() => undefined);
    this.known.set(file, facts);
    return facts;
  }

  private async read(file: string): Promise<SourceFacts | undefined> {
    return (await stat(file)).mtimeMs > this.startedMs ? undefined : new SourceFacts((await readTextFile(file)).text);
  }
}
