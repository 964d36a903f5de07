/** Files on an agent's machine, by that machine's paths. */
import { open } from 'node:fs/promises';
import type { FileStamp } from '../../fingerprint';
import type { Agent } from './agent';
import { PART_BYTES } from './agent-stream';

export interface RemoteStamp extends FileStamp {
  bytes: number;
}

/** Parts that are on their way at once, so that a distant machine costs no round trip for each. */
const PARTS_AT_ONCE = 16;
/** More would not fit in one function call. */
const PATHS_AT_ONCE = 5000;

/** The two clocks may disagree, so the agent gives an age. Counted from the asking, the time is never too late. */
function parseStamp(field: Buffer | undefined, askedMs: number): RemoteStamp | undefined {
  const [stamp, ageMs] = String(field ?? '').split(' ');
  return stamp ? { stamp, bytes: Number.parseInt(stamp), changedMs: askedMs - Number(ageMs) } : undefined;
}

/** Makes a request that takes any number of paths. */
export async function forPaths(agent: Agent, request: string, paths: string[]): Promise<Buffer[]> {
  const batches = Array.from({ length: Math.ceil(paths.length / PATHS_AT_ONCE) }, (_, index) =>
    agent.call(request, ...paths.slice(index * PATHS_AT_ONCE, (index + 1) * PATHS_AT_ONCE)),
  );
  return (await Promise.all(batches)).flat();
}

export async function stampsOf(agent: Agent, files: string[]): Promise<(RemoteStamp | undefined)[]> {
  const askedMs = Date.now();
  return (await forPaths(agent, 'stat', files)).map((field) => parseStamp(field, askedMs));
}

/** Every file below the folder, but for links and what is hidden. */
export async function listFiles(agent: Agent, folder: string): Promise<Map<string, RemoteStamp>> {
  const [askedMs, fields] = [Date.now(), await agent.call('list', folder)];
  const files = new Map<string, RemoteStamp>();
  for (let index = 0; index < fields.length; index += 2) {
    const [file, found] = [String(fields[index]), parseStamp(fields[index + 1], askedMs)];
    // Our paths come from these, so the other machine must not be able to lead them elsewhere.
    const isBelow = file.startsWith(`${folder}/`) && !/\/\.|\\/.test(file.slice(folder.length));
    if (found && isBelow) files.set(file, found);
  }
  return files;
}

interface Content {
  bytes: number;
  isExecutable?: boolean;
  read(offset: number): Promise<Uint8Array> | Uint8Array;
}

/** The last part is on its way. The new file's stamp comes with its reply. */
export interface Sent {
  stamp: Promise<string>;
}

async function writeParts(agent: Agent, file: string, content: Content, signal?: AbortSignal): Promise<Sent> {
  const mode = content.isExecutable ? 0o777 : 0o666;
  const underWay: Promise<Buffer[]>[] = [];
  for (let offset = 0; offset === 0 || offset < content.bytes; offset += PART_BYTES) {
    signal?.throwIfAborted();
    const part = agent.call('write', file, offset, content.bytes, mode, await content.read(offset));
    part.catch(() => {});
    if (underWay.push(part) > PARTS_AT_ONCE) await underWay.shift();
  }
  const stamp = Promise.all(underWay).then((replies) => parseStamp(replies.at(-1)?.[0], 0)?.stamp ?? '');
  stamp.catch(() => {});
  return { stamp };
}

export const write = (agent: Agent, file: string, bytes: Uint8Array): Promise<Sent> =>
  writeParts(agent, file, { bytes: bytes.length, read: (offset) => bytes.subarray(offset, offset + PART_BYTES) });

export async function upload(agent: Agent, local: string, file: string, signal?: AbortSignal): Promise<Sent> {
  const source = await open(local);
  try {
    const { size: bytes, mode } = await source.stat();
    const read = async (offset: number) => {
      const part = Buffer.alloc(Math.min(PART_BYTES, bytes - offset));
      await source.read(part, 0, part.length, offset);
      return part;
    };
    return await writeParts(agent, file, { bytes, isExecutable: (mode & 0o100) !== 0, read }, signal);
  } finally {
    await source.close();
  }
}

/** Most files take one round trip. */
export async function* readParts(agent: Agent, file: string): AsyncGenerator<Buffer> {
  const length = PART_BYTES * PARTS_AT_ONCE;
  for (let offset = 0; ; offset += length) {
    const [part = Buffer.of()] = await agent.call('read', file, offset, length);
    yield part;
    if (part.length < length) return;
  }
}

export async function readBytes(agent: Agent, file: string): Promise<Buffer> {
  const parts: Buffer[] = [];
  for await (const part of readParts(agent, file)) parts.push(part);
  return Buffer.concat(parts);
}
