import path from 'node:path';
import { stampOf, type FileStamp } from '../fingerprint';

/** File times come from a coarser clock than `Date.now`, and never a later one. */
const CLOCK_SLACK_MS = 2;

/** If so, a tool that started then may have read either version. */
export const wasSavedSince = (found: FileStamp | undefined, startedMs: number): boolean =>
  found !== undefined && found.changedMs > startedMs + CLOCK_SLACK_MS && found.changedMs <= Date.now();

/** Looks at each file once in a build, since every source reads the same few hundred headers. */
export class FileStamps {
  private readonly seen = new Map<string, FileStamp | undefined>();

  constructor(private readonly workDir: string) {}

  get files(): Iterable<string> {
    return this.seen.keys();
  }

  of(file: string): FileStamp | undefined {
    return this.seen.has(file) ? this.seen.get(file) : this.anew(file);
  }

  anew(file: string): FileStamp | undefined {
    const found = this.look(this.resolve(file));
    this.seen.set(file, found);
    return found;
  }

  resolve(file: string): string {
    // Not normalised: `link/..` is not the folder that holds the link.
    return path.isAbsolute(file) ? file : `${this.workDir}/${file}`;
  }

  protected look(file: string): FileStamp | undefined {
    return stampOf(file);
  }
}
