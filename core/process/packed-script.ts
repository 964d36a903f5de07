/**
 * Holds a CommonJS bundle in a comment on the last line of its launcher, which Node skips far faster than it could
 * parse it. From there it is compiled with V8's code cache. Node's own cache lacks the functions that have run.
 */
import { isAscii } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { cacheKey, contentOf, readEntry, writeEntry } from '../build/content-cache';

/** Stands for a line break. esbuild never writes one. */
const LINE_BREAK = '\0';
const HEADER = /^\/\/(\w+) /;

export function packScript(bundle: string): string {
  if (bundle.includes(LINE_BREAK) || /[\r\u2028\u2029]/.test(bundle)) throw new Error('The bundle cannot be packed.');
  const source = `(function(require,module,__filename,__dirname){${bundle}})`;
  return `//${cacheKey(source)} ${source.replaceAll('\n', LINE_BREAK)}`;
}

/** `file` ends with the packed line, and is changed. The source evaluates to a function. */
function unpackScript(file: Buffer): { source: string; hash: string } {
  const line = file.subarray(file.lastIndexOf('\n', -2) + 1);
  const [packed, unpacked] = [LINE_BREAK.charCodeAt(0), '\n'.charCodeAt(0)];
  for (let at = line.indexOf(packed); at >= 0; at = line.indexOf(packed, at)) line[at] = unpacked;
  const [header = '', hash = ''] = HEADER.exec(line.toString('latin1', 0, 100)) ?? [];
  return { source: line.toString(isAscii(line) ? 'latin1' : 'utf8', header.length), hash };
}

/**
 * Runs the bundle at the end of this file. Each `use` has a cache of its own, of the functions that it had run by the
 * time given to `whenWarm`.
 */
export function runPackedScript(use: string | undefined, whenWarm: (store: () => void) => void): void {
  const filename = import.meta.filename;
  const { source, hash } = unpackScript(readFileSync(filename));
  const key = cacheKey([hash, process.versions.v8, process.arch, use]);
  const cachedData = readEntry(key)?.contents[0]?.bytes;
  const script = new Script(source, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected)
    whenWarm(() => writeEntry(key, { facts: null, contents: [contentOf(script.createCachedData())] }));
  (script.runInThisContext() as (...scope: unknown[]) => void)(require, module, filename, import.meta.dirname);
}
