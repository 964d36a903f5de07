/** Files on a shell's machine, by that machine's paths. */
import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { Header } from 'tar/header';
import { Pax } from 'tar/pax';
import type { FileStamp } from '../../fingerprint';
import { quoteForShell } from '../../process/quoting';
import { spawnOn, type RemoteProcess } from './run-on';
import { shellWords } from './session-scripts';
import { failureOn, type Shell } from './shell';

export interface RemoteStamp extends FileStamp {
  bytes: number;
}

/** `content` is the bytes, or the file here that has them. */
export interface Upload {
  remote: string;
  content: Buffer | string;
}

/** More would hold up the shell's other commands, and so gets a channel of its own. */
const MAX_INLINE_BYTES = 1 << 20;
/** More might not fit on one command line. */
const PATHS_AT_ONCE = 400;
const BLOCK_BYTES = 512;

const STAT = String.raw`stat -L --printf '%f %s:%.9Z %n\0' --`;
const NOW = String.raw`date '+%s.%N'`;
const UNPACK = 'tar -x -f - -P --touch --no-same-owner --no-same-permissions --recursive-unlink'.split(' ');

/** Failures are told apart by their English. */
const call = (shell: Shell, script: string) => shell.call(`export LC_ALL=C; ${script}`);

const inBatches = <Result>(paths: string[], ask: (words: string) => Promise<Result>) =>
  Promise.all(
    Array.from({ length: Math.ceil(paths.length / PATHS_AT_ONCE) }, (_, index) =>
      ask(shellWords(paths.slice(index * PATHS_AT_ONCE, (index + 1) * PATHS_AT_ONCE))),
    ),
  );

export const makeFolders = (shell: Shell, folders: string[]): Promise<unknown> =>
  inBatches(folders, (words) => call(shell, `mkdir -p -- ${words}`));

export const remove = (shell: Shell, paths: string[]): Promise<unknown> =>
  inBatches(paths, (words) => call(shell, `rm -rf -- ${words}`));

/** Leaves alone those that are right, which another build may be reading through. */
export async function makeLinks(shell: Shell, links: [link: string, target: string][]): Promise<void> {
  const commands = links.map(([link, target]) => {
    const [at, to, folder] = [link, target, path.posix.dirname(link)].map(quoteForShell);
    return `[ ${at} -ef ${to} ] || { mkdir -p ${folder} && ln -sfT ${to} ${at}; } || exit`;
  });
  if (commands.length > 0) await call(shell, commands.join('\n'));
}

/**
 * Device and inode may differ between a cluster's nodes, so a stamp is a size and a time. The two clocks may disagree,
 * so a file's age is taken. Counted from the asking, the time is never too late.
 */
async function askStamps(shell: Shell, script: string): Promise<[string, RemoteStamp][]> {
  const askedMs = Date.now();
  const records = String(await call(shell, `${script} 2>/dev/null; ${NOW}`)).split('\0');
  const now = Number(records.pop());
  return records.flatMap((record) => {
    const [, stamp, bytes, changed, file = ''] = /^8\w{3} ((\d+):([\d.]+)) (.*)$/s.exec(record) ?? [];
    return stamp ? [[file, { stamp, bytes: Number(bytes), changedMs: askedMs - 1000 * (now - Number(changed)) }]] : [];
  });
}

export async function stampsOf(shell: Shell, files: string[]): Promise<(RemoteStamp | undefined)[]> {
  const found = new Map((await inBatches(files, (words) => askStamps(shell, `${STAT} ${words}`))).flat());
  return files.map((file) => found.get(file));
}

/** Every file below the folder, but for links and what is hidden. */
export async function listFiles(shell: Shell, folder: string): Promise<Map<string, RemoteStamp>> {
  const find = `find -H ${quoteForShell(folder)} -mindepth 1 -name '.*' -prune -o -type f -exec ${STAT} {} +`;
  // Our paths come from these, so the other machine must not be able to lead them elsewhere.
  const isBelow = (file: string) => file.startsWith(`${folder}/`) && !/\/\.|\\/.test(file.slice(folder.length));
  return new Map((await askStamps(shell, find)).filter(([file]) => isBelow(file)));
}

interface Entry extends Upload {
  size: number;
  mode: number;
}

async function* archive(entries: Entry[]): AsyncGenerator<Buffer> {
  for (const { remote, content, size, mode } of entries) {
    const header = new Header({ path: remote, type: 'File', size, mode, mtime: new Date(0) });
    header.encode();
    yield Buffer.concat([new Pax({ path: remote, size }).encode(), header.block ?? Buffer.of()]);
    let sent = 0;
    const parts =
      typeof content === 'string' && size > 0
        ? createReadStream(content, { end: size - 1 })
        : [Buffer.from(size > 0 ? content : '')];
    for await (const part of parts as AsyncIterable<Buffer>) {
      sent += part.length;
      yield part;
    }
    // A file that has shrunk meanwhile has a new stamp, and so is sent again.
    yield Buffer.alloc(Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES - sent);
  }
  yield Buffer.alloc(2 * BLOCK_BYTES);
}

/** Runs a command on a channel of its own while `carry` feeds or reads it. */
async function transfer(
  shell: Shell,
  [program = '', ...args]: string[],
  carry: (child: RemoteProcess) => Promise<void>,
) {
  const child = spawnOn(shell, { program, args, workingDirectory: '/', environment: { LC_ALL: 'C' } });
  const carried = carry(child).catch((error: unknown) => (child.kill('SIGKILL'), Promise.reject(error)));
  const [{ status, signal }, problem] = await Promise.all([child.ended, text(child.errors), carried]);
  if (status !== 0 || signal) throw failureOn(shell.host, problem);
}

/** Resolves once later commands will find the files. `done` says whether they did arrive. */
export async function upload(
  shell: Shell,
  uploads: Upload[],
  signal?: AbortSignal,
): Promise<{ done: Promise<unknown> }> {
  if (uploads.length === 0) return { done: Promise.resolve() };
  const entries = uploads.map(({ remote, content }): Entry => {
    const { size, mode } = typeof content === 'string' ? statSync(content) : { size: content.length, mode: 0 };
    return { remote, content, size, mode: mode & 0o100 ? 0o777 : 0o666 };
  });
  if (entries.reduce((sum, { size }) => sum + size + 4 * BLOCK_BYTES, 0) > MAX_INLINE_BYTES) {
    await transfer(shell, UNPACK, ({ input }) => pipeline(archive(entries), input, { signal }));
    return { done: Promise.resolve() };
  }
  const encoded = (await buffer(archive(entries))).toString('base64');
  const done = call(shell, `echo ${encoded} | base64 -d | ${UNPACK.join(' ')}`);
  done.catch(() => {});
  return { done };
}

export const readBytes = (shell: Shell, file: string): Promise<Buffer> => call(shell, `cat -- ${quoteForShell(file)}`);

export async function download(
  shell: Shell,
  remote: string,
  bytes: number,
  file: string,
  signal?: AbortSignal,
): Promise<void> {
  signal?.throwIfAborted();
  await mkdir(path.dirname(file), { recursive: true });
  if (bytes <= MAX_INLINE_BYTES) return writeFile(file, await readBytes(shell, remote));
  await transfer(shell, ['cat', '--', remote], ({ output }) => pipeline(output, createWriteStream(file), { signal }));
}
