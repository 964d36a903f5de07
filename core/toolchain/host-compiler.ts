import path from 'node:path';
import type { Fault } from '../../protocol/doctor';
import { t } from '../../protocol/i18n';
import type { Environment } from '../process/run-tool';
import { findProgram, isExecutable } from './environment';
import { faultIn } from './faults';
import { entriesOf } from './folders';
import { applyChange, captureVcvars } from './msvc/vcvars';
import { findMsvcCompilers, mscVersion, toolsetOf } from './msvc/visual-studio';
import { askTool, BRIEFLY_MS, remembered } from './probe-cache';
import { compilerPlaces } from './toolkit-places';
import { majorOf } from './versions';

export interface HostCompiler {
  /** Which options it takes, so clang-cl is `msvc`. */
  family: 'gcc' | 'clang' | 'msvc';
  program: string;
  /** What the compiler says of itself. */
  banner: string;
  /** "12.2.0". For a cl in Visual Studio, that of its toolset. */
  version: string;
}

export interface Candidate {
  program: string;
  origin: string;
}

export type CompilerProbe = { host: HostCompiler; fault?: undefined } | { host?: HostCompiler; fault: Fault };

export const isClangCl = ({ program }: Pick<HostCompiler, 'program'>): boolean => /clang-cl[^\\/]*$/i.test(program);
const isCl = (program: string) => /(^|[\\/])cl(\.exe)?$/i.test(program);

export function compilerName(host: HostCompiler): string {
  return `${isClangCl(host) ? 'clang-cl' : host.family === 'msvc' ? 'MSVC' : host.family} ${host.version}`;
}

/** The oldest with C++17's <filesystem> in the main library, and for MSVC with /sourceDependencies. */
const OLDEST = { gcc: 9, clang: 9, msvc: 1927 };

function checkAge(host: HostCompiler): CompilerProbe {
  const isMicrosoft = host.family === 'msvc' && !isClangCl(host);
  const family = isClangCl(host) ? 'clang' : host.family;
  if ((isMicrosoft ? mscVersion : majorOf)(host.version) >= OLDEST[family]) return { host };
  const needed = isMicrosoft ? 'Visual Studio 2019 16.7' : `${family} ${OLDEST[family]}`;
  const message = t`${compilerName(host)} lacks options or parts of C++17 that Warpbench uses.`;
  return { host, fault: { code: 'compiler-too-old', message, fix: t`Install ${needed} or later.` } };
}

function notACompiler(program: string, log: string): CompilerProbe {
  const message = t`${program} does not answer as g++, clang++ or cl would.`;
  return { fault: faultIn(log, { code: 'broken-compiler', message, fix: t`Reinstall it, or choose another.` }) };
}

/** Reads `--version`, or the banner that cl prints in the user's language. */
export function identifyCompiler(program: string, log: string): CompilerProbe {
  const pattern = isCl(program) ? /^.*\b(19\.\d+\.\d+).*/m : /^.*(?:clang version|\)) (\d+\.\d+(?:\.\d+)?).*/m;
  const [banner, version] = pattern.exec(log) ?? [];
  if (!banner || !version) return notACompiler(program, log);
  const family = isCl(program) || isClangCl({ program }) ? 'msvc' : /clang version/.test(banner) ? 'clang' : 'gcc';
  const host = { family, program, banner, version } as const;
  if (!isCl(program) || !/\bx86\b/.test(banner)) return checkAge(host);
  const fix = t`Choose the cl.exe in bin\\Hostx64\\x64.`;
  return {
    host,
    fault: { code: 'msvc-32-bit', message: t`This cl.exe is for x86, and CUDA programs are 64-bit.`, fix },
  };
}

export async function probeCompiler(program: string, environment: Environment): Promise<CompilerProbe> {
  const version = /x64.cl\.exe$/i.test(program) && toolsetOf(program)?.version;
  if (version) return checkAge({ family: 'msvc', program, banner: `MSVC ${version}`, version });
  return remembered([program], 'compiler', async () => {
    const ask = async (...args: string[]) => (await askTool({ program, args }, { environment })).log;
    const answer = identifyCompiler(program, await (isCl(program) ? ask() : ask('--version')));
    if (answer.host?.family !== 'gcc') return { answer, lifetimeMs: answer.host ? undefined : BRIEFLY_MS };
    // Any GNU program has such a banner. And behind ccache or a script, this is the file that an upgrade changes.
    const backEnd = (await ask('-print-prog-name=cc1plus')).trim();
    if (path.isAbsolute(backEnd)) return { answer, watched: [backEnd] };
    return { answer: notACompiler(program, backEnd), lifetimeMs: BRIEFLY_MS };
  });
}

/** The environment that the compiler needs: for MSVC, that of its x64 developer prompt. */
export async function environmentFor(
  { program }: HostCompiler,
  environment: Environment,
): Promise<{ environment: Environment; fault?: Fault }> {
  const toolset = isCl(program) ? toolsetOf(program) : undefined;
  if (!toolset) return { environment };
  const capture = await captureVcvars(program, toolset, environment);
  return 'fault' in capture ? { environment, ...capture } : { environment: applyChange(environment, capture.change) };
}

const NAMES = [/^g\+\+$/, /^g\+\+-\d+$/, /-conda-linux-gnu-g\+\+$/, /^clang\+\+$/, /^clang\+\+-\d+$/, /^c\+\+$/];

/** In order of preference, and lazily. The same program may come up twice. */
export async function* compilerCandidates(environment: Environment): AsyncGenerator<Candidate> {
  function* named(name: string): Generator<Candidate> {
    for (const { folder, origin } of compilerPlaces(environment)) {
      const program = findProgram([name], [folder]);
      if (program) yield { program, origin };
    }
  }
  if (process.platform === 'win32') {
    // Started from a developer prompt, the user means that prompt's compiler.
    yield* named('cl');
    yield* await findMsvcCompilers(environment);
    return yield* named('clang-cl');
  }
  // The usual answer needs no folder to be listed.
  for (const { folder, origin } of compilerPlaces(environment)) {
    if (origin !== 'PATH') break;
    const program = findProgram(['g++'], [folder]);
    if (program) yield { program, origin };
  }
  const places = [...compilerPlaces(environment)];
  const isOnPath = ({ origin }: { origin: string }) => origin === 'PATH';
  for (const group of [places.filter(isOnPath), places.filter((place) => !isOnPath(place))]) {
    for (const pattern of NAMES) {
      for (const { folder, origin } of group)
        for (const program of entriesOf(folder, pattern).filter(isExecutable)) yield { program, origin };
    }
  }
}
