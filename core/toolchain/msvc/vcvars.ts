/** Captures what vcvarsall.bat does to the environment, which takes it seconds, so that no build has to run it. */
import path from 'node:path';
import type { Fault } from '../../../protocol/doctor';
import { t } from '../../../protocol/i18n';
import type { Environment } from '../../process/run-tool';
import { systemProgram } from '../../process/windows';
import { askTool, BRIEFLY_MS, remembered } from '../probe-cache';
import type { Toolset } from './visual-studio';

const MARKER = 'WARPBENCH-ENVIRONMENT';
const TIMEOUT_MS = 120_000;

/** What a developer prompt leaves behind. vcvarsall builds on these, even if they are for x86 or another toolset. */
const PROMPT_VARIABLES =
  /^(_*VSCMD_\w+|VC(Tools\w+|INSTALLDIR|IDEInstallDir)|VSINSTALLDIR|VisualStudioVersion|DevEnvDir|Platform|(EXTERNAL_)?INCLUDE|LIB|LIBPATH)$/i;
/** These stay the caller's own. Without TMP, nvcc stops with no message. */
const KEPT_VARIABLES = /^(TMP|TEMP|PROMPT|_*VSCMD_PREINIT_\w+)$/;

/** Only the differences are stored, so nothing private in the user's environment reaches the disk. */
export interface EnvironmentChange {
  /** Names are in upper case. */
  values: Record<string, string>;
  /** What goes in front of PATH, INCLUDE, LIB and LIBPATH. */
  prepended: Record<string, string[]>;
}

const LISTS = new Set(['PATH', 'INCLUDE', 'LIB', 'LIBPATH']);
const isOutsideMsvc = (folder: string) => !/\\VC\\Tools\\MSVC\\/i.test(folder);
const itemsOf = (list = '') => list.split(';').filter(Boolean);

/** Names in upper case, since Windows ignores their case, and as if no developer prompt had been opened. */
function outsidePrompt(environment: Environment): Environment {
  const upper = Object.fromEntries(Object.entries(environment).map(([name, value]) => [name.toUpperCase(), value]));
  if (!upper.VSCMD_VER) return upper;
  const kept = Object.entries(upper).filter(([name]) => !PROMPT_VARIABLES.test(name));
  return { ...Object.fromEntries(kept), PATH: itemsOf(upper.PATH).filter(isOutsideMsvc).join(';') };
}

/** cmd starts in the script's folder, so no path is on its command line and none needs quoting. */
export function vcvarsCall({ vcvars, version }: Toolset, environment: Environment) {
  // /d skips AutoRun scripts, and /u makes `set` print UTF-16 whatever the code page is.
  const script = ['.\\vcvarsall.bat', 'x64', `-vcvars_ver=${version}`, '&&', 'echo', MARKER, '&&', 'set'];
  const inherited = Object.entries(outsidePrompt(environment)).filter(([name]) => name === 'PATH' || !LISTS.has(name));
  return {
    command: { program: systemProgram('cmd.exe', environment), args: ['/d', '/u', '/c', ...script] },
    workingDirectory: path.win32.dirname(vcvars),
    environment: { ...Object.fromEntries(inherited), VSCMD_SKIP_SENDTELEMETRY: '1' } as Environment,
    decode: decodeCapture,
  };
}

/** Programs that the script starts print single bytes, so the UTF-16 may begin at an odd offset. */
function decodeCapture(bytes: Buffer): string {
  const start = bytes.indexOf(Buffer.from(MARKER, 'utf16le'));
  const end = start >= 0 ? start : bytes.length;
  return `${bytes.toString('latin1', 0, end).replaceAll('\0', '')}\n${bytes.subarray(end).toString('utf16le')}`;
}

type Capture = { change: EnvironmentChange } | { fault: Fault };

export function parseCapture(output: string, before: Environment): Capture {
  const [printed = '', listing = ''] = output.split(MARKER);
  const change: EnvironmentChange = { values: {}, prepended: {} };
  for (const [, written = '', value = ''] of listing.matchAll(/^([^=\r\n]+)=(.*)$/gm)) {
    const name = written.toUpperCase();
    if (value === before[name] || KEPT_VARIABLES.test(name)) continue;
    const own = new Set(itemsOf(before[name]).filter(isOutsideMsvc));
    if (LISTS.has(name)) change.prepended[name] = itemsOf(value).filter((folder) => !own.has(folder));
    else change.values[name] = value;
  }
  const { INCLUDE: includeDirs } = change.prepended;
  const evidence = (printed.match(/^\[ERROR.*/gm)?.join('\n') ?? printed).trim() || undefined;
  // The script reports most of its failures with status 0.
  if (!includeDirs?.length) {
    const fix = t`In the Visual Studio Installer, choose Repair, or add the workload "Desktop development with C++".`;
    return { fault: { code: 'vcvars-failed', message: t`vcvarsall.bat did not set up the x64 tools.`, fix, evidence } };
  }
  if (includeDirs.some((folder) => /\\ucrt\\?$/i.test(folder))) return { change };
  const message = t`No Windows SDK is installed, and it holds the C library's headers.`;
  const fix = t`In the Visual Studio Installer, choose Modify and add a Windows SDK under Individual components.`;
  return { fault: { code: 'no-windows-sdk', message, fix, evidence } };
}

export function applyChange(environment: Environment, { values, prepended }: EnvironmentChange): Environment {
  const base = outsidePrompt(environment);
  const lists = Object.entries(prepended).map(([name, folders]) => [
    name,
    [...folders, ...itemsOf(base[name])].join(';'),
  ]);
  return { ...base, ...values, ...(Object.fromEntries(lists) as Environment) };
}

export function captureVcvars(program: string, toolset: Toolset, environment: Environment) {
  return remembered<Capture>([program, toolset.vcvars], 'vcvars', async () => {
    const { command, ...options } = vcvarsCall(toolset, environment);
    const answer = parseCapture((await askTool(command, options, TIMEOUT_MS)).log, options.environment);
    if ('fault' in answer) return { answer, lifetimeMs: BRIEFLY_MS };
    // An update can replace the Windows SDK and leave the compiler alone.
    const watched = answer.change.prepended.INCLUDE?.map((folder) => path.win32.join(folder, 'stdio.h'));
    return { answer, watched };
  });
}
