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
import { forPaths, stampsOf, upload, writeBytes } from './remote-files';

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
const FILES_AT_ONCE = 64;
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

const isOutdated = (file: string, { here }: Copy) =>
  here.startsWith(TEXT) ? !existsSync(file) : here !== stampOf(file)?.stamp;

/** Sends what the host lacks. A copy of a file that has since changed or gone is removed, so that nothing reads it. */
export function send(connection: Connection, map: PathMap, shipment: Shipment): Promise<void> {
  const { files = [], texts = {}, signal, onSending } = shipment;
  const { agent } = connection;
  return withLedger(connection, signal, async (ledger) => {
    const wanted = [...new Set([...files, ...Object.keys(texts)])].flatMap((file) => {
      const here = file in texts ? TEXT + hashOf(texts[file]) : stampOf(file)?.stamp;
      return here && map.isLocal(file) ? [{ file, here, remote: map.toRemote(file) }] : [];
    });
    const names = new Set(wanted.map(({ file }) => file));
    const outdated = [...ledger].filter(([file, copy]) => !names.has(file) && isOutdated(file, copy));
    const stamps = await stampsOf(
      agent,
      [...wanted, ...outdated.map(([, copy]) => copy)].map(({ remote }) => remote),
    );
    // One that a program has changed there is no longer only a copy.
    const untouched = outdated.filter(
      ([, { there }], index) => !there || there === stamps[wanted.length + index]?.stamp,
    );
    await forPaths(
      agent,
      'remove',
      untouched.map(([, { remote }]) => remote),
    );
    for (const [file] of outdated) ledger.delete(file);
    const changed = wanted.filter(({ file, here }, index) => {
      const copy = ledger.get(file);
      return copy?.here !== here || copy.there !== stamps[index]?.stamp;
    });
    if (changed.length > 0) onSending?.(changed.map(({ file }) => file));
    const sendOne = async ({ file, here, remote }: (typeof changed)[number]) => {
      signal?.throwIfAborted();
      const text = texts[file];
      // On record first, so that a file whose reply is lost is still known to be ours.
      ledger.set(file, { here, there: '', remote });
      const there = await (text === undefined
        ? upload(agent, file, remote, signal)
        : writeBytes(agent, remote, Buffer.from(text)));
      ledger.set(file, { here, there, remote });
    };
    const limit = pLimit(FILES_AT_ONCE);
    for (const result of await Promise.allSettled(changed.map((one) => limit(sendOne, one))))
      if (result.status === 'rejected') throw result.reason;
  });
}
