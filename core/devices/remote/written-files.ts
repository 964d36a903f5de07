/** Brings back the files that a program wrote. Nothing here is replaced unless the program had it to read. */
import { randomUUID } from 'node:crypto';
import { lstatSync } from 'node:fs';
import { readFile, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { PROJECT_FILE_NAME } from '../../../protocol/file-kinds';
import { stampOf } from '../../fingerprint';
import { cachePath } from '../../paths';
import { writeAtomically } from '../../text/text-file';
import type { Shell } from './shell';
import type { Connection } from './connection';
import { withLedger } from './mirror';
import type { PathMap } from './path-map';
import { download, listFiles, type RemoteStamp } from './remote-files';

const MAX_WRITTEN_BYTES = 1024 ** 3;
/** Larger files are taken to differ. */
const MAX_COMPARED_BYTES = 64 * 1024 ** 2;

export type Listing = Map<string, RemoteStamp>;

export interface Returned {
  written: string[];
  /** Saved under another name, because of what the first holds. */
  beside: [wanted: string, saved: string][];
  /** By the host's paths. */
  left: string[];
  /** Also left there: their names are not UTF-8. */
  misnamed: string[];
}

export async function listBelow(shell: Shell, map: PathMap, folders: string[]): Promise<Listing> {
  const cache = `${map.toRemote(cachePath())}/`;
  const listings = await Promise.all(folders.map((folder) => listFiles(shell, map.toRemote(folder))));
  return new Map(listings.flatMap((listing) => [...listing]).filter(([file]) => !file.startsWith(cache)));
}

const isTaken = (file: string) => lstatSync(file, { throwIfNoEntry: false }) !== undefined;

async function areSame(file: string, other: string, bytes: number): Promise<boolean> {
  if (bytes > MAX_COMPARED_BYTES || !stampOf(file) || lstatSync(file).size !== bytes) return false;
  return (await readFile(file)).equals(await readFile(other));
}

/** As writing to the file would, this keeps its permissions and any link that leads to it. */
async function moveOver(partial: string, file: string): Promise<void> {
  if (!isTaken(file)) return rename(partial, file);
  await writeAtomically(file, await readFile(partial));
}

/** `out.HOST.png`, then `out.HOST-2.png`, and so on. */
function* placesFor(file: string, host: string): Generator<string, never> {
  const { dir, name, ext } = path.parse(file);
  yield file;
  for (let number = 1; ; number++) yield path.join(dir, `${name}.${host}${number > 1 ? `-${number}` : ''}${ext}`);
}

export function bringBack(
  connection: Connection,
  map: PathMap,
  before: Listing,
  after: Listing,
  signal?: AbortSignal,
): Promise<Returned> {
  const { shell } = connection;
  const changed = [...after].filter(([file, { stamp }]) => before.get(file)?.stamp !== stamp);
  const returned: Returned = { written: [], beside: [], left: [], misnamed: [] };
  if (changed.length === 0) return Promise.resolve(returned);
  return withLedger(connection, signal, async (ledger) => {
    let room = MAX_WRITTEN_BYTES;
    for (const [remote, { stamp: there, bytes }] of changed.sort(([, a], [, b]) => a.bytes - b.bytes)) {
      if (remote.includes('\uFFFD')) {
        returned.misnamed.push(remote);
        continue;
      }
      if ((room -= bytes) < 0) {
        returned.left.push(remote);
        continue;
      }
      const file = path.normalize(map.toLocal(remote));
      const partial = path.join(path.dirname(file), `.warpbench-${randomUUID()}`);
      try {
        await download(shell, remote, bytes, partial, signal);
        // A project file says what is run on this machine, which is not for the other one to decide.
        const isProjectFile = path.basename(file) === PROJECT_FILE_NAME;
        const copy = ledger.get(file);
        const isAsSent =
          copy !== undefined && copy.here === stampOf(file)?.stamp && copy.there === before.get(remote)?.stamp;
        for (const place of placesFor(file, shell.host)) {
          const isFree = place === file ? !isProjectFile && (isAsSent || !isTaken(file)) : !isTaken(place);
          if (isFree) await moveOver(partial, place);
          else if (!(await areSame(place, partial, bytes))) continue;
          if (place === file) {
            ledger.set(file, { here: stampOf(file)?.stamp ?? '', there, remote });
            returned.written.push(file);
          } else returned.beside.push([file, place]);
          break;
        }
      } finally {
        await rm(partial, { force: true });
      }
    }
    return returned;
  });
}
