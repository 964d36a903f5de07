/** The debugger speaks of lines as they were built, and the editor of lines as they are now. */
import type { SourceLine } from '../../../protocol/debug';
import { allDocuments, getDocument, useDocuments } from '../../editor/documents';
import type { TextDocument } from '../../editor/text-document';
import { mapLines, UNEDITED, type LineMap } from './line-map';

interface Texts {
  built: string[];
  /** As on disk, for when the file has been closed. */
  saved: string[];
  latest?: { lines: string[]; map: LineMap };
}

const texts = new Map<string, Texts>();
const watched = new WeakSet<TextDocument>();

const areSame = (a: string[], b: string[]) => a.length === b.length && a.every((line, index) => line === b[index]);

function remember(document: TextDocument): void {
  const { path, model, state } = document;
  const lines = model.getLinesContent();
  texts.set(path, { built: texts.get(path)?.built ?? lines, saved: lines });
  if (watched.has(document)) return;
  watched.add(document);
  state.subscribe(({ dirty }) => dirty || model.isDisposed() || !texts.has(path) || remember(document));
}

/** For the moment when everything has been saved for a build. */
export function rememberBuiltTexts(): void {
  texts.clear();
  allDocuments().forEach(remember);
}

export function trackBuiltTexts(isNeeded: () => boolean): void {
  useDocuments.subscribe(({ documents }, before) => {
    if (isNeeded()) for (const own of Object.values(documents)) if (before.documents[own.path] !== own) remember(own);
  });
}

function mapOf(file: string): LineMap {
  const own = texts.get(file);
  if (!own) return UNEDITED;
  const lines = getDocument(file)?.model.getLinesContent() ?? own.saved;
  if (!own.latest || !areSame(own.latest.lines, lines))
    own.latest = { lines, map: areSame(own.built, lines) ? UNEDITED : mapLines(own.built, lines) };
  return own.latest.map;
}

export const isEdited = (file: string): boolean => mapOf(file) !== UNEDITED;

export const editedLine = ({ file, line }: SourceLine): number => mapOf(file).edited(line);

/** Undefined for a line that has been added since the build. */
export function asBuilt<Place extends SourceLine>(place: Place): Place | undefined {
  const line = mapOf(place.file).built(place.line);
  return line === undefined ? undefined : { ...place, line };
}
