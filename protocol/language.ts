import type { CompletionList, DocumentSymbol, Hover, SignatureHelp, TextEdit } from 'vscode-languageserver-protocol';
import { z } from 'zod';
import { pathSchema } from './files';
import { request } from './request';

/** As in the Language Server Protocol: both from 0, and characters are UTF-16 units. */
const positionSchema = z.object({ line: z.int().min(0), character: z.int().min(0) });
export type Position = z.infer<typeof positionSchema>;

const rangeSchema = z.object({ start: positionSchema, end: positionSchema });
export type Range = z.infer<typeof rangeSchema>;

/** One replacement, measured both ways, in the text that the change before it left. */
const changeSchema = z.object({
  range: rangeSchema,
  offset: z.int().min(0),
  length: z.int().min(0),
  insert: z.string(),
});
export type TextChange = z.infer<typeof changeSchema>;

const indentationSchema = z.object({ size: z.int().min(1).max(16), useTabs: z.boolean() });
export type Indentation = z.infer<typeof indentationSchema>;

export interface Location {
  path: string;
  range: Range;
}

interface FileEdits {
  path: string;
  edits: TextEdit[];
}

export interface Renaming {
  files: FileEdits[];
  /** Where the old name stays in code that clangd cannot see into. Lines count from 1. */
  leftOver: { path: string; line: number }[];
}

export type ServerStatus =
  | { state: 'idle' | 'restricted' | 'missing' | 'starting' }
  | { state: 'ready'; program: string; version: number }
  | { state: 'restarting' | 'failed'; reason: string };

const document = z.object({ path: pathSchema });
/** The id is the renderer's, for `language.cancel`. */
const query = document.extend({ id: z.int() });
const atPosition = query.extend({ position: positionSchema });

/** A query answers null if it was cancelled, and while clangd is not running. */
export const languageRequests = {
  /** Also replaces the text of a file that is open. */
  'language.open': request(document.extend({ text: z.string() })).returns(),
  'language.change': request(document.extend({ changes: z.array(changeSchema) })).returns(),
  'language.close': request(document).returns(),
  'language.configure': request(z.object({ configuration: z.string().max(200) })).returns(),
  'language.restart': request(z.void()).returns(),
  'language.cancel': request(z.object({ id: z.int() })).returns(),
  'language.complete': request(
    atPosition.extend({ trigger: z.string().max(1).optional() }),
  ).returns<CompletionList | null>(),
  'language.hover': request(atPosition).returns<Hover | null>(),
  'language.signatures': request(atPosition).returns<SignatureHelp | null>(),
  'language.definition': request(atPosition).returns<Location[] | null>(),
  'language.references': request(atPosition).returns<Location[] | null>(),
  'language.prepareRename': request(atPosition).returns<Range | null>(),
  /** Changes nothing: the editor applies the edits. */
  'language.rename': request(atPosition.extend({ newName: z.string().max(1000) })).returns<Renaming | null>(),
  /** Answered without clangd too. */
  'language.symbols': request(query).returns<DocumentSymbol[] | null>(),
  'language.format': request(query.extend({ range: rangeSchema.optional(), indentation: indentationSchema })).returns<
    TextEdit[] | null
  >(),
};

export interface LanguageEvents {
  'language.status': ServerStatus;
}
