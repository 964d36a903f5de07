import { readFile, rename, rm } from 'node:fs/promises';
import pLimit from 'p-limit';
import { z } from 'zod';
import { writeAtomically } from '../core/text/text-file';
import { t } from '../protocol/i18n';

/**
 * Every later release must read these files. Raise this only for a change that an older release would misread,
 * and go on reading the old form: stored-file.test.ts holds a sample of each.
 */
const FORMAT_VERSION = 1;

const headerSchema = z.object({ formatVersion: z.int().min(1) });

const PROBLEMS = {
  damaged: t`the file is damaged`,
  newer: t`the file is from a newer version of Warpbench`,
  inaccessible: t`the system refused to open the file`,
};
type Problem = keyof typeof PROBLEMS;

/** A JSON file of the app's own. Content that cannot be read is never replaced: it is moved aside, with a warning. */
export class StoredFile<Value extends object> {
  private readonly inTurn = pLimit(1);
  /** The file is missing, or holds what this process has read or written. */
  private isReplaceable = false;

  /** `subject` names the content in a warning, such as "Your settings". */
  constructor(
    private readonly file: string,
    private readonly schema: z.ZodType<Value>,
    private readonly subject: string,
    private readonly warn: (message: string) => void,
  ) {}

  /**
   * Undefined when the file is missing or unreadable: stored state must never keep the app from starting.
   * With `mayWait`, a file that a newer release or a later attempt could read stays until its name is needed.
   */
  read({ mayWait = false } = {}): Promise<Value | undefined> {
    return this.inTurn(async () => {
      const content = await this.inspect();
      if (typeof content !== 'string') return content;
      const reportInPlace = () => this.report(content, this.file);
      if (mayWait && content !== 'damaged') reportInPlace();
      else await this.moveAside(content).catch(reportInPlace);
      return undefined;
    });
  }

  write(value: Value): Promise<void> {
    const bytes = Buffer.from(JSON.stringify({ formatVersion: FORMAT_VERSION, ...value }));
    return this.replace(() => writeAtomically(this.file, bytes));
  }

  remove(): Promise<void> {
    return this.replace(() => rm(this.file, { force: true }));
  }

  private replace(change: () => Promise<void>): Promise<void> {
    return this.inTurn(async () => {
      const content = this.isReplaceable ? undefined : await this.inspect();
      if (typeof content === 'string') await this.moveAside(content);
      await change();
    });
  }

  private async inspect(): Promise<Value | Problem | undefined> {
    const content = await readFile(this.file, 'utf8').then(
      (text) => this.parse(text),
      ({ code }: NodeJS.ErrnoException) => (code === 'ENOENT' || code === 'ENOTDIR' ? undefined : 'inaccessible'),
    );
    this.isReplaceable = typeof content !== 'string';
    return content;
  }

  private parse(text: string): Value | Problem {
    try {
      const json: unknown = JSON.parse(text);
      return headerSchema.parse(json).formatVersion > FORMAT_VERSION ? 'newer' : this.schema.parse(json);
    } catch {
      return 'damaged';
    }
  }

  private async moveAside(problem: Problem): Promise<void> {
    const kept = `${this.file}.unreadable-${new Date().toISOString().replaceAll(':', '')}`;
    await rename(this.file, kept);
    this.isReplaceable = true;
    this.report(problem, kept);
  }

  private report(problem: Problem, keptAt: string): void {
    this.warn(t`${this.subject} could not be restored: ${PROBLEMS[problem]}. It is kept at ${keptAt}`);
  }
}
