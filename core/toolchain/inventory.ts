/** The toolkits and compilers on this machine, probed one at a time as they are asked for. */
import path from 'node:path';
import type { Choices } from '../../protocol/doctor';
import { t } from '../../protocol/i18n';
import type { Environment } from '../process/run-tool';
import { outsideProject, toolEnvironment } from './environment';
import { resolveLinks } from './folders';
import { compilerCandidates, probeCompiler, type Candidate, type CompilerProbe } from './host-compiler';
import { nvccOf, probeToolkit, toolkitCandidates, type ToolkitProbe } from './toolkit';

export type FoundCompiler = Candidate & CompilerProbe;
export type FoundToolkit = Candidate & ToolkitProbe;

export const CHOSEN = t`your choice`;

export class Inventory {
  readonly environment: Environment;
  readonly isAllowed: (file: string) => boolean;

  constructor(
    projectFolder: string,
    readonly choices: Choices,
  ) {
    this.environment = toolEnvironment(projectFolder);
    this.isAllowed = outsideProject(projectFolder);
  }

  /** The user's choice, and then the rest in order of preference. */
  compilers(): AsyncGenerator<FoundCompiler> {
    return this.distinct(
      this.choices.hostCompiler,
      compilerCandidates(this.environment),
      (program) => probeCompiler(program, this.environment),
      // The file says too little: g++ and c++ may be copies, and every compiler behind ccache is one file.
      ({ program, host }) => [host ? path.dirname(resolveLinks(program)) : program, host?.family, host?.version].join(),
    );
  }

  async *toolkits(): AsyncGenerator<FoundToolkit> {
    let anyCompiler: string | undefined;
    for await (const { host } of this.compilers()) {
      if (host?.family !== 'msvc') anyCompiler = host?.program;
      if (host) break;
    }
    yield* this.distinct(
      this.choices.nvcc,
      toolkitCandidates(this.environment),
      (program) => probeToolkit(program, this.environment, anyCompiler),
      ({ program, toolkit }) => resolveLinks(toolkit ? nvccOf(toolkit) : program),
    );
  }

  private async *distinct<Probe>(
    chosen: string | null | undefined,
    candidates: Iterable<Candidate> | AsyncIterable<Candidate>,
    probe: (program: string) => Promise<Probe>,
    identify: (found: Candidate & Probe) => string,
  ): AsyncGenerator<Candidate & Probe> {
    const seen = new Set<string>();
    const examine = async (candidate: Candidate) => {
      const found = { ...candidate, ...(await probe(candidate.program)) };
      const identity = identify(found);
      return seen.has(identity) ? [] : (seen.add(identity), [found]);
    };
    if (chosen) yield* await examine({ program: chosen, origin: CHOSEN });
    for await (const candidate of candidates) if (this.isAllowed(candidate.program)) yield* await examine(candidate);
  }
}
