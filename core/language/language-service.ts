import pLimit from 'p-limit';
import { ErrorCodes, ResponseError } from 'vscode-jsonrpc/node';
import { LSPErrorCodes } from 'vscode-languageserver-protocol';
import type { ServerStatus, TextChange } from '../../protocol/language';
import { applyEdits } from '../source/tokens';
import type { Toolkit } from '../toolchain/toolkit';
import { UserError } from '../user-error';
import { clangCommand } from './clang-command';
import type { ClangdSession } from './clangd-session';
import { Codebase } from './codebase';
import type { Query } from './query';
import { Supervisor, type SupervisorOptions } from './supervisor';

/** A checkout reports its changes in many parts, and each refresh may list the whole folder. */
const SETTLE_MS = 300;

export interface ServiceOptions extends SupervisorOptions {
  findToolkit: () => Promise<Toolkit | undefined>;
}

/** The question no longer matters, or clangd has ended. */
const UNANSWERED: number[] = [
  LSPErrorCodes.RequestCancelled,
  LSPErrorCodes.ContentModified,
  ErrorCodes.PendingResponseRejected,
  ErrorCodes.MessageWriteError,
];

/** The editor's open files, and the clangd that answers questions about them. */
export class LanguageService {
  private readonly texts = new Map<string, string>();
  private isTrusted = false;
  private configuration?: string;
  private supervisor?: Supervisor;
  /** Starts and stops take turns, since runs share a work folder. */
  private readonly inTurn = pLimit(1);
  /** So do questions that open and close other files. */
  private readonly oneAtATime = pLimit(1);
  private toolkit: Promise<Toolkit | undefined> = Promise.resolve(undefined);
  private snapshot?: Promise<Codebase>;
  private settling?: NodeJS.Timeout;
  private isEditedSinceSnapshot = false;
  private lastUsedFile?: string;

  constructor(private readonly options: ServiceOptions) {}

  get isRunning(): boolean {
    return this.supervisor?.session !== undefined;
  }

  get processId(): number | undefined {
    return this.supervisor?.session?.processId;
  }

  /** clangd runs only while the folder is trusted, and not before a file is open. */
  setTrusted(isTrusted: boolean): Promise<void> {
    this.isTrusted = isTrusted;
    this.snapshot = undefined;
    return this.restart();
  }

  /** Looks for clangd and the toolkit again. */
  restart(): Promise<void> {
    return this.inTurn(async () => {
      await this.supervisor?.stop();
      this.supervisor = undefined;
      this.startIfNeeded();
    });
  }

  open(file: string, text: string): void {
    const session = this.supervisor?.session;
    session?.close(file);
    if (this.texts.has(file)) session?.markChanged(file);
    this.texts.set(file, text);
    this.lastUsedFile = file;
    this.refresh();
    void this.inTurn(() => this.startIfNeeded());
  }

  change(file: string, changes: TextChange[]): void {
    const before = this.texts.get(file);
    if (before === undefined) return;
    const text = changes.reduce((changed, change) => applyEdits(changed, [change]), before);
    this.texts.set(file, text);
    this.isEditedSinceSnapshot = true;
    this.supervisor?.session?.change(file, changes, text);
  }

  close(file: string): void {
    this.texts.delete(file);
    this.snapshot = undefined;
    this.supervisor?.session?.close(file);
    // Its edits may have been discarded.
    this.supervisor?.session?.markChanged(file);
  }

  textOf(file: string): string | undefined {
    return this.texts.get(file);
  }

  configure(configuration: string): void {
    this.configuration = configuration;
    this.refresh();
  }

  /** For sources, headers and sheets that were written, created or deleted. */
  filesChanged(files: string[]): void {
    for (const file of files) if (!this.texts.has(file)) this.supervisor?.session?.markChanged(file);
    this.snapshot = undefined;
    clearTimeout(this.settling);
    this.settling = setTimeout(() => this.refresh(), SETTLE_MS).unref();
  }

  /** The user's own files in the program that an open file is part of, wherever they are. */
  async programFiles(file: string): Promise<Set<string>> {
    return (await this.codebase()).programFiles(file);
  }

  /** Null if there is no answer to be had. A refusal of clangd's is thrown as a UserError. */
  async query<Result>(
    file: string,
    answer: (query: Query) => Promise<Result>,
    { signal, acrossFiles = false }: { signal?: AbortSignal; acrossFiles?: boolean } = {},
  ): Promise<Result | null> {
    await this.inTurn(() => {});
    await this.supervisor?.started;
    const session = this.supervisor?.session;
    if (!session) return null;
    this.lastUsedFile = file;
    const commandFor = (other: string) => this.commandFor(other, session);
    const run = async () => {
      const command = await commandFor(file);
      const text = this.texts.get(file);
      if (text === undefined) return null;
      session.open(file, text, command);
      return answer({ file, session, signal, commandFor, codebase: () => this.codebase({ withEdits: true }) });
    };
    try {
      return await (acrossFiles ? this.oneAtATime(run) : run());
    } catch (error) {
      if (signal?.aborted || session !== this.supervisor?.session) return null;
      if (!(error instanceof ResponseError)) throw error;
      if (UNANSWERED.includes(error.code)) return null;
      throw new UserError('clangd-refused', error.message);
    }
  }

  private startIfNeeded(): void {
    if (this.supervisor) return;
    const { findToolkit, onStatus } = this.options;
    if (this.texts.size === 0) return onStatus({ state: 'idle' });
    if (!this.isTrusted) return onStatus({ state: 'restricted' });
    this.toolkit = findToolkit().catch(() => undefined);
    this.snapshot = undefined;
    const report = (status: ServerStatus) => {
      onStatus(status);
      if (status.state === 'ready') this.refresh();
    };
    this.supervisor = new Supervisor({ ...this.options, onStatus: report });
  }

  /** Has the file in use parsed ahead of the next question. Other files wait until they are asked about. */
  private refresh(): void {
    this.snapshot = undefined;
    if (this.lastUsedFile && this.supervisor?.session)
      this.query(this.lastUsedFile, async () => {}).catch(console.error);
  }

  /** Reading a long file's includes again is too slow for each keystroke, so it waits for a save or for `withEdits`. */
  private codebase({ withEdits = false } = {}): Promise<Codebase> {
    if (!this.snapshot || (withEdits && this.isEditedSinceSnapshot)) {
      this.isEditedSinceSnapshot = false;
      const { configuration } = this;
      this.snapshot = this.toolkit.then(
        (toolkit) =>
          new Codebase(this.options.root, this.texts, {
            configuration,
            toolkitRoot: toolkit?.root,
            isTrusted: this.isTrusted,
          }),
      );
    }
    return this.snapshot;
  }

  private async commandFor(file: string, { workDir }: ClangdSession) {
    const context = await (await this.codebase()).contextOf(file);
    return clangCommand(context, { toolkit: await this.toolkit, workDir, drafts: this.texts });
  }
}
