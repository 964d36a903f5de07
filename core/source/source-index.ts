import { stampOf } from '../fingerprint';
import type { Drafts } from '../project/project';
import { readTextFile } from '../text/text-file';
import { outlineOf, type Outline } from './outline';

export interface Source {
  file: string;
  /** With LF line ends and no byte order mark. */
  text: string;
  outline: Outline;
  /** A compiler reading the file itself would not see this text. */
  differsFromDisk: boolean;
}

/** Old tutorials include a toolkit's headers by their whole path on the author's machine. */
const AUTHORS_TOOLKIT =
  /^([ \t]*#[ \t]*include[ \t]*["<])[a-z]:[^">\n]{0,200}\bCUDA[\\/]+v\d[^">\n]{0,200}?[\\/]include[\\/]+/gim;

/** Visual Studio completes a library's header as <thrust\sort.h>. The include graph finds only the user's own. */
const LIBRARY_INCLUDE = /^[ \t]*#[ \t]*include[ \t]*(?:<|"(?=(?:thrust|cub|cuda|gl|opencv2|sys)\\))[^">\n]*/gim;

/** Outlives an index, since a check follows each keystroke and most files have not changed. */
const known = new Map<string, { source: Source; stamp?: string }>();

/** The coarsest file system's tick. Within it, a file can change again and keep its stamp. */
const SETTLED_MS = 2000;

function settledStampOf(file: string): string | undefined {
  const found = stampOf(file);
  return found && found.changedMs < Date.now() - SETTLED_MS ? found.stamp : undefined;
}

/** Reads and outlines each file once. */
export class SourceIndex {
  /** Every path on which what was read or found depends. */
  readonly consulted = new Set<string>();
  private readonly sources = new Map<string, Promise<Source>>();
  private readonly existing = new Map<string, boolean>();

  constructor(private readonly drafts: Drafts = new Map()) {}

  has(file: string): boolean {
    const exists = this.existing.get(file) ?? (this.drafts.has(file) || stampOf(file) !== undefined);
    this.existing.set(file, exists);
    this.consulted.add(file);
    return exists;
  }

  /** `codePage` is for files that are not Unicode; empty means detect it. */
  read(file: string, codePage = ''): Promise<Source> {
    this.consulted.add(file);
    const key = `${codePage}:${file}`;
    const source = this.sources.get(key) ?? this.load(key, file, codePage);
    this.sources.set(key, source);
    return source;
  }

  private async load(key: string, file: string, codePage: string): Promise<Source> {
    const draft = this.drafts.get(file);
    const stamp = draft === undefined ? settledStampOf(file) : undefined;
    const earlier = known.get(key);
    if (stamp !== undefined && earlier?.stamp === stamp) return earlier.source;
    let decoded = draft === undefined ? await readTextFile(file) : { text: draft, encoding: 'draft' };
    if (codePage && !/^(utf|draft)/.test(decoded.encoding)) decoded = await readTextFile(file, codePage);
    // Editors from DOS end a file with Ctrl+Z, which only MSVC ignores.
    const written = decoded.text.replace(/\r\n?/g, '\n');
    const text = written
      .replace(/\cZ\s*$/, '')
      .replace(AUTHORS_TOOLKIT, '$1')
      .replace(LIBRARY_INCLUDE, (start) => start.replace(/\\+/g, '/'));
    const differsFromDisk = decoded.encoding !== 'utf-8' || text !== written;
    const outline = earlier?.source.text === text ? earlier.source.outline : outlineOf(text);
    const source = { file, text, outline, differsFromDisk };
    known.set(key, { source, stamp });
    return source;
  }
}
