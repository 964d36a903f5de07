import { spawn } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { CancellationTokenSource, createMessageConnection, type MessageConnection } from 'vscode-jsonrpc/node';
import type { ClientCapabilities, PublishDiagnosticsParams } from 'vscode-languageserver-protocol';
import { t } from '../../protocol/i18n';
import type { TextChange } from '../../protocol/language';
import { writeWorkFiles } from '../build/work-folder';
import { yieldToTyping } from '../process/priority';
import type { Environment } from '../process/run-tool';
import type { ClangCommand } from './clang-command';
import { joinLaunchBrackets } from './launch-brackets';

const ARGUMENTS = [
  // The property sheets are the only source of flags, and nothing is written to the project.
  '--compile_args_from=lsp',
  '--enable-config=false',
  '--background-index=false',
  '--use-dirty-headers',
  '--clang-tidy=false',
  '--header-insertion=never',
  '--header-insertion-decorators=false',
  '--completion-parse=always',
  '--limit-references=0',
  '--rename-file-limit=0',
  '--log=error',
];

const CAPABILITIES: ClientCapabilities = {
  textDocument: {
    completion: { completionItem: { snippetSupport: true, documentationFormat: ['plaintext'] } },
    hover: { contentFormat: ['markdown'] },
    signatureHelp: { signatureInformation: { parameterInformation: { labelOffsetSupport: true } } },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    rename: { prepareSupport: true },
  },
};

const MAX_LOG_CHARACTERS = 500;

export const uriOf = (file: string): string => pathToFileURL(file).href;

/** What clangd was last told about a file. Its symbols stay in clangd's index after it closes. */
interface Parse {
  command: ClangCommand;
  isOpen: boolean;
  /** A header has changed, which clangd would notice only after answering from the old one. */
  isStale: boolean;
  /** The index has, or is about to have, this very text. */
  isIndexed: boolean;
  /** clangd's text has joined launch brackets, so the editor's changes do not apply to it. */
  isAltered: boolean;
  version: number;
  finished: Promise<void>;
  finish: () => void;
}

/** One run of clangd, and the files that it has seen. */
export class ClangdSession {
  /** Says how it ended. */
  readonly ended: Promise<string>;
  private readonly child;
  private readonly connection: MessageConnection;
  private readonly parses = new Map<string, Parse>();
  /** Unique across files, so that it tells which parse a notification is about. */
  private lastVersion = 0;

  /** `workDir` is emptied now, and deleted when clangd ends. */
  constructor(
    program: string,
    environment: Environment,
    readonly workDir: string,
  ) {
    rmSync(workDir, { recursive: true, force: true });
    mkdirSync(workDir, { recursive: true, mode: 0o700 });
    // A clangd that is killed leaves its precompiled headers behind, at tens of megabytes each.
    const env = { ...environment, TMPDIR: workDir, TMP: workDir, TEMP: workDir, CLANGD_FLAGS: undefined };
    this.child = spawn(program, ARGUMENTS, { cwd: path.dirname(workDir), env, windowsHide: true });
    this.child.once('spawn', () => yieldToTyping(this.child.pid));
    let log = '';
    this.child.stderr.on('data', (chunk) => (log = (log + String(chunk)).slice(-MAX_LOG_CHARACTERS)));
    this.child.stdin.on('error', () => {});
    this.connection = createMessageConnection(this.child.stdout, this.child.stdin);
    this.connection.onNotification('textDocument/publishDiagnostics', ({ version }: PublishDiagnosticsParams) =>
      [...this.parses.values()].find((parse) => parse.version === version)?.finish(),
    );
    this.connection.listen();
    this.ended = new Promise<string>((resolve) => {
      this.child.on('error', (error) => resolve(t`It could not be started: ${error.message}`));
      this.child.on('close', (status, signal) =>
        resolve(
          signal ? t`It was ended by ${signal}.` : t`It exited with status ${status}. ${log.trim().split('\n').at(-1)}`,
        ),
      );
    }).finally(async () => {
      this.connection.dispose();
      for (const parse of this.parses.values()) parse.finish();
      await rm(workDir, { recursive: true, force: true }).catch(console.error);
    });
  }

  get processId(): number | undefined {
    return this.child.pid;
  }

  async initialize(root: string): Promise<void> {
    await this.request('initialize', { processId: process.pid, rootUri: uriOf(root), capabilities: CAPABILITIES });
    this.notify('initialized', {});
  }

  /** Aborting rejects at once, and tells clangd to drop the work. */
  async request<Result>(method: string, params: object, signal?: AbortSignal): Promise<Result> {
    signal?.throwIfAborted();
    const source = new CancellationTokenSource();
    signal?.addEventListener('abort', () => source.cancel());
    return untilAborted(this.connection.sendRequest<Result>(method, params, source.token), signal);
  }

  /** Does nothing if the file is open, with this command, and its headers have not changed. */
  open(file: string, text: string, command: ClangCommand, { verbatim = false } = {}): void {
    if (this.upToDate(file, command)?.isOpen) return;
    this.close(file);
    writeWorkFiles(this.workDir, { texts: command.generated, links: {} });
    const shown = verbatim ? text : joinLaunchBrackets(text);
    const version = ++this.lastVersion;
    let finish = () => {};
    const finished = new Promise<void>((resolve) => (finish = resolve));
    this.parses.set(file, {
      command,
      isOpen: true,
      isStale: false,
      isIndexed: true,
      isAltered: shown !== text,
      version,
      finished,
      finish,
    });
    const entry = { workingDirectory: this.workDir, compilationCommand: command.args };
    this.notify('workspace/didChangeConfiguration', { settings: { compilationDatabaseChanges: { [file]: entry } } });
    this.notify('textDocument/didOpen', {
      textDocument: { uri: uriOf(file), languageId: 'cpp', version, text: shown },
    });
  }

  /** Resolves once the index has the file's symbols and references. The file may be left open. */
  async index(file: string, text: string, command: ClangCommand, signal?: AbortSignal): Promise<void> {
    if (!this.upToDate(file, command)?.isIndexed) {
      this.close(file);
      this.open(file, text, command);
    }
    await untilAborted(this.parses.get(file)?.finished ?? Promise.resolve(), signal);
  }

  /** Files whose entries in the index describe an older text. */
  get outdatedFiles(): string[] {
    return [...this.parses].filter(([, parse]) => !parse.isIndexed).map(([file]) => file);
  }

  /** `text` is the result of the changes. */
  change(file: string, changes: TextChange[], text: string): void {
    this.markChanged(file);
    const parse = this.parses.get(file);
    if (!parse?.isOpen) return;
    const shown = joinLaunchBrackets(text);
    const isWhole = parse.isAltered || shown !== text;
    parse.isAltered = shown !== text;
    this.notify('textDocument/didChange', {
      textDocument: { uri: uriOf(file), version: ++this.lastVersion },
      contentChanges: isWhole ? [{ text: shown }] : changes.map(({ range, insert }) => ({ range, text: insert })),
      // Parse when asked something, and not at each keystroke.
      wantDiagnostics: false,
    });
  }

  markChanged(file: string): void {
    for (const [parsed, parse] of this.parses) {
      if (parsed === file) {
        parse.isIndexed = false;
        parse.finish();
      } else if (parse.command.reads.includes(file)) parse.isStale = true;
    }
  }

  /** With `unfinished`, the index is no longer taken to have the file, since closing abandons a parse. */
  close(file: string, { unfinished = false } = {}): void {
    const parse = this.parses.get(file);
    if (!parse?.isOpen) return;
    parse.isOpen = false;
    parse.isIndexed &&= !unfinished;
    parse.finish();
    this.notify('textDocument/didClose', { textDocument: { uri: uriOf(file) } });
  }

  /** clangd keeps nothing that is worth waiting for. */
  async stop(): Promise<void> {
    this.child.kill('SIGKILL');
    await this.ended;
  }

  private upToDate(file: string, command: ClangCommand): Parse | undefined {
    const parse = this.parses.get(file);
    const identity = ({ args, reads }: ClangCommand) => [...args, ...reads].join('\0');
    return parse && !parse.isStale && identity(parse.command) === identity(command) ? parse : undefined;
  }

  /** A failure means that clangd has ended, which `ended` reports. */
  private notify(method: string, params: object): void {
    new Promise((resolve) => resolve(this.connection.sendNotification(method, params))).catch(() => {});
  }
}

function untilAborted<Value>(work: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  return new Promise((resolve, reject) => {
    signal?.addEventListener('abort', () => reject(signal.reason));
    if (signal?.aborted) reject(signal.reason);
    work.then(resolve, reject);
  });
}
