/** Keeps the host's copies of our files current. Only files that are on record as sent are ever deleted there. */
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import pLimit from 'p-limit';
import { whileLocked } from '../../build/folder-lock';
import { hashOf, stampOf } from '../../fingerprint';
import { ignoringFailure } from '../../ignoring-failure';
import { writeAtomically } from '../../text/text-file';
import type { Connection } from './connection';
import type { PathMap } from './path-map';
import { remove, stampsOf, upload, type RemoteStamp } from './remote-files';

/** That two files were the same. For a text, `here` is a hash of what was sent, and otherwise the file's stamp. */
export interface Copy {
  here: string;
  there: string;
  remote: string;
}

/** By the path here. */
export type Ledger = Map<string, Copy>;

export interface Shipment {
  files?: string[];
  /** What the host is to have in place of these files' own text. */
  texts?: Record<string, string>;
  signal?: AbortSignal;
  /** Hears what has to be sent, before it is. */
  onSending?: (files: string[]) => void;
}

const TEXT = 'text:';
const inTurn = pLimit(1);

/** The command line, the Lab and the app may all be sending at once. */
export function withLedger<Result>(
  { localFolder }: Connection,
  signal: AbortSignal | undefined,
  work: (ledger: Ledger) => Promise<Result>,
): Promise<Result> {
  const file = path.join(localFolder, 'sent.json');
  return inTurn(whileLocked<Result>, file, signal, async () => {
    const before = ignoringFailure(() => readFileSync(file, 'utf8')) ?? '[]';
    const ledger: Ledger = ignoringFailure(() => new Map(JSON.parse(before) as [string, Copy][])) ?? new Map();
    try {
      return await work(ledger);
    } finally {
      const after = JSON.stringify([...ledger]);
      if (after !== before) await writeAtomically(file, Buffer.from(after));
    }
  });
}

/** Also true of one that may have arrived only in part. */
const isOutdated = (file: string, { here, there }: Copy) =>
  !there || (here.startsWith(TEXT) ? !existsSync(file) : here !== stampOf(file)?.stamp);

interface Parcel extends Omit<Copy, 'there'> {
  file: string;
}

/** Resolves once later commands will find the files. `done` waits until they are on record. */
async function dispatch({ shell }: Connection, ledger: Ledger, parcels: Parcel[], shipment: Shipment) {
  const { texts = {}, signal, onSending } = shipment;
  if (parcels.length > 0) onSending?.(parcels.map(({ file }) => file));
  signal?.throwIfAborted();
  // On record first, so that a file whose reply is lost is still known to be ours.
  for (const { file, here, remote } of parcels) ledger.set(file, { here, there: '', remote });
  const uploads = parcels.map(({ file, remote }) => ({
    remote,
    content: file in texts ? Buffer.from(texts[file] ?? '') : file,
  }));
  const { done } = await upload(shell, uploads, signal).catch(async (error: unknown) => {
    // Half a large file may be what fills the disk.
    await remove(
      shell,
      uploads.map(({ remote }) => remote),
    ).catch(() => {});
    throw error;
  });
  const stamps = stampsOf(
    shell,
    parcels.map(({ remote }) => remote),
  );
  const record = ([found]: [(RemoteStamp | undefined)[], unknown]) =>
    parcels.forEach(({ file, here, remote }, index) =>
      ledger.set(file, { here, there: found[index]?.stamp ?? '', remote }),
    );
  return { done: Promise.all([stamps, done]).then(record) };
}

/**
 * Sends what the host lacks. A copy of a file that has since changed or gone is removed, so that nothing reads it.
 * `ask` sees the host's files as they then are, and usually shares the one round trip.
 */
export function send<Answer>(connection: Connection, map: PathMap, shipment: Shipment, ask?: () => Promise<Answer>) {
  const { files = [], texts = {}, signal } = shipment;
  const { shell } = connection;
  return withLedger(connection, signal, async (ledger): Promise<Answer | undefined> => {
    const wanted = [...new Set([...files, ...Object.keys(texts)])].flatMap((file): Parcel[] => {
      const here = file in texts ? TEXT + hashOf(texts[file]) : stampOf(file)?.stamp;
      return here && map.isLocal(file) ? [{ file, here, remote: map.toRemote(file) }] : [];
    });
    const names = new Set(wanted.map(({ file }) => file));
    const outdated = [...ledger].filter(([file, copy]) => !names.has(file) && isOutdated(file, copy));
    const edited = wanted.filter(({ file, here }) => ledger.get(file)?.here !== here);
    // A file that has become a folder is in the way of what that holds.
    const inTheWay = outdated.filter(([file]) => existsSync(file) && !stampOf(file)).map(([, { remote }]) => remote);
    await remove(shell, inTheWay);
    const { done } = await dispatch(connection, ledger, edited, shipment);
    const remotes = [...wanted, ...outdated.map(([, copy]) => copy)].map(({ remote }) => remote);
    const [stamps, answer] = await Promise.all([stampsOf(shell, remotes), ask?.(), done]);

    const spoiled = wanted.filter(({ file }, index) => ledger.get(file)?.there !== stamps[index]?.stamp);
    // One that a program has changed there is no longer only a copy.
    const stale = outdated
      .filter(([, { there }], index) => !there || there === stamps[wanted.length + index]?.stamp)
      .map(([, { remote }]) => remote);
    await remove(
      shell,
      stale.filter((remote) => !inTheWay.includes(remote)),
    );
    for (const [file] of outdated) ledger.delete(file);
    await (
      await dispatch(connection, ledger, spoiled, shipment)
    ).done;
    return spoiled.length + stale.length > 0 ? ask?.() : answer;
  });
}
