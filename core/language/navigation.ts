/**
 * Questions whose answers span files. clangd has no background index here: the few files that matter are found by
 * their text and parsed on demand, so that an answer is never incomplete or out of date, and never comes from
 * another program in the folder that happens to use the same name.
 */
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import path from 'node:path';
import pLimit from 'p-limit';
import type * as lsp from 'vscode-languageserver-protocol';
import { t } from '../../protocol/i18n';
import type { Location, Position, Range, Renaming } from '../../protocol/language';
import { isInside } from '../paths';
import { readTextFile } from '../text/text-file';
import { UserError } from '../user-error';
import { filesOf, type Codebase } from './codebase';
import { mentions, unseenUses } from './mentions';
import { ask, type Query } from './query';
import { definitionsOf, symbolsOf } from './symbols';
import { applyTextEdits } from './text-edits';

/** clangd's answer to `symbolInfo`, which comes from the one file's own parse. */
interface SymbolInfo {
  name: string;
  usr?: string;
  declarationRange?: lsp.Location;
  definitionRange?: lsp.Location;
}

/** A name with no linkage is identified by its file and offset, and then its function. */
const isLocal = (symbol?: SymbolInfo) => /^c:[^@]+@\d+@.*F@/.test(symbol?.usr ?? '');

const PARALLEL_READS = 16;

const pathOf = (uri: string) => path.resolve(fileURLToPath(uri));
const toLocation = ({ uri, range }: lsp.Location): Location => ({ path: pathOf(uri), range });

async function symbolAt(query: Query, position: Position): Promise<SymbolInfo | undefined> {
  return (await ask<SymbolInfo[]>(query, 'symbolInfo', { position }))[0];
}

async function locate(query: Query, method: string, params: { position: Position; context?: object }) {
  return ((await ask<lsp.Location[] | null>(query, method, params)) ?? []).map(toLocation);
}

async function filesWhere(codebase: Codebase, files: Iterable<string>, test: (text: string) => boolean) {
  const passing = await pLimit(PARALLEL_READS).map(files, async (file) =>
    test((await codebase.textOf(file)) ?? '') ? [file] : [],
  );
  return passing.flat();
}

/** clangd reads a closed file's bytes as UTF-8, so its positions in any other file would be wrong. */
async function isPlainUtf8(file: string): Promise<boolean> {
  const format = await readTextFile(file).catch(() => undefined);
  return format?.encoding === 'utf-8' && !format.bom;
}

/** Runs `answer` while the index is up to date for the files. */
async function withIndexed<Result>(query: Query, files: string[], answer: () => Promise<Result>): Promise<Result> {
  const { session, signal } = query;
  const codebase = await query.codebase();
  const borrowed = new Set<string>();
  const release = (file: string, unfinished: boolean) =>
    borrowed.delete(file) && !codebase.drafts.has(file) && session.close(file, { unfinished });
  try {
    const others = new Set(files.filter((file) => file !== query.file));
    await pLimit(availableParallelism()).map(others, async (file) => {
      const [command, saved, canClose] = await Promise.all([
        query.commandFor(file),
        codebase.textOf(file),
        isPlainUtf8(file),
      ]);
      const text = codebase.drafts.get(file) ?? saved;
      signal?.throwIfAborted();
      if (text === undefined) return;
      borrowed.add(file);
      if (!canClose) session.open(file, text, command);
      await session.index(file, text, command, signal);
      if (canClose) release(file, false);
    });
    return await answer();
  } finally {
    for (const file of borrowed) release(file, true);
  }
}

async function declaringFiles(query: Query, position: Position, symbol: SymbolInfo | undefined): Promise<string[]> {
  if (symbol?.declarationRange) return [pathOf(symbol.declarationRange.uri)];
  return (await locate(query, 'declaration', { position })).map((location) => location.path);
}

/** The files that may use a symbol: those of this program, and of any other that includes its declaration. */
async function usersOf(query: Query, symbol: SymbolInfo | undefined, declaredIn: string[]): Promise<string[]> {
  if (!symbol || isLocal(symbol)) return [query.file];
  const codebase = await query.codebase();
  const own = await codebase.programFiles(query.file);
  const shared = declaredIn.filter((file) => own.has(file));
  const candidates = new Set([...own, ...(shared.length > 0 ? await codebase.allFiles() : [])]);
  const users = new Set([query.file]);
  for (const file of await filesWhere(codebase, candidates, mentions(symbol.name))) {
    query.signal?.throwIfAborted();
    if (own.has(file) || filesOf((await codebase.contextOf(file)).nodes).some((read) => shared.includes(read))) {
      users.add(file);
    }
  }
  return [...users];
}

export async function findDefinition(query: Query, position: Position): Promise<Location[]> {
  const symbol = await symbolAt(query, position);
  const answer = () => locate(query, 'definition', { position });
  if (!symbol?.declarationRange || symbol.definitionRange) return answer();
  const codebase = await query.codebase();
  const own = await codebase.programFiles(query.file);
  const isMentioned = mentions(symbol.name);
  const defining = await filesWhere(
    codebase,
    own,
    (text) => isMentioned(text) && definitionsOf(symbolsOf(text), symbol.name).length > 0,
  );
  const found = await withIndexed(query, defining, answer);
  const ofThisProgram = found.filter((location) => own.has(location.path) || !isInside(codebase.root, location.path));
  if (ofThisProgram.length > 0) return ofThisProgram;
  // The index keeps one definition of a symbol, which may be another program's.
  const spelled = await Promise.all(
    defining.map(async (file) => {
      const text = codebase.drafts.get(file) ?? (await codebase.textOf(file)) ?? '';
      return definitionsOf(symbolsOf(text), symbol.name).map(({ selectionRange }) => ({
        path: file,
        range: selectionRange,
      }));
    }),
  );
  return spelled.length > 0 ? spelled.flat() : [toLocation(symbol.declarationRange)];
}

export async function findReferences(query: Query, position: Position): Promise<Location[]> {
  const symbol = await symbolAt(query, position);
  const users = await usersOf(query, symbol, await declaringFiles(query, position, symbol));
  const params = { position, context: { includeDeclaration: true } };
  const found = await withIndexed(query, users, () => locate(query, 'references', params));
  return found.filter((location) => users.includes(location.path));
}

/** The name's range. Throws if it cannot be renamed. */
export async function prepareRename(query: Query, position: Position): Promise<Range | null> {
  const declaredIn = await declaringFiles(query, position, await symbolAt(query, position));
  const own = await (await query.codebase()).programFiles(query.file);
  const foreign = declaredIn.find((file) => !own.has(file));
  if (foreign) {
    throw new UserError('foreign-symbol', t`This name is declared in ${path.basename(foreign)}, outside your program.`);
  }
  const answer = await ask<Range | { range: Range } | null>(query, 'prepareRename', { position });
  return answer && ('range' in answer ? answer.range : answer);
}

export async function rename(query: Query, position: Position, newName: string): Promise<Renaming> {
  await prepareRename(query, position);
  const symbol = await symbolAt(query, position);
  const users = await usersOf(query, symbol, await declaringFiles(query, position, symbol));
  // clangd refuses to rename while its index disagrees with any file that once had the name.
  const outdated = isLocal(symbol) ? [] : query.session.outdatedFiles;
  const edit = await withIndexed(query, [...users, ...outdated], () =>
    ask<lsp.WorkspaceEdit | null>(query, 'rename', { position, newName }),
  );
  const files = Object.entries(edit?.changes ?? {})
    .map(([uri, edits]) => ({ path: pathOf(uri), edits }))
    .filter((file) => users.includes(file.path));
  const leftOver: Renaming['leftOver'] = [];
  if (!symbol || isLocal(symbol)) return { files, leftOver };
  for (const user of users) {
    const before = (await (await query.codebase()).textOf(user)) ?? '';
    const after = applyTextEdits(before, files.find((file) => file.path === user)?.edits ?? []);
    leftOver.push(...unseenUses(after, symbol.name).map((line) => ({ path: user, line })));
  }
  return { files, leftOver };
}
