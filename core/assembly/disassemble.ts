/** From compiled code to routines with the user's names and lines. */
import { createHash } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { AssemblyChoice, SourceLine } from '../../protocol/assembly';
import { t } from '../../protocol/i18n';
import { unescapePath } from '../source/preprocessed';
import { demangle, MANGLED_NAME } from '../kernels/demangle';
import { isInside } from '../paths';
import { runTool } from '../process/run-tool';
import { makeScratchFolder } from '../scratch';
import { findProgram, searchPath } from '../toolchain/environment';
import type { Toolchain } from '../toolchain/toolchain';
import { UserError } from '../user-error';
import type { DeviceCode, Variant } from './device-code';
import { parsePtx } from './parse-ptx';
import { parseSass } from './parse-sass';
import { SYMBOL, type Routine } from './routine';

export interface NamedRoutine extends Routine {
  name: string;
  /** The symbols of the routines that it mentions. */
  callees: string[];
  /** It is defined in the user's own files. */
  isOwn: boolean;
}

/** Every level of inlining is printed with its full path, so Thrust's sort alone gives tens of megabytes. */
const MAX_SASS_BYTES = 400 * 1024 * 1024;
/** Both formats of a text and of its baseline. */
const MAX_REMEMBERED = 4;
/** Namespaces that nobody writes: nvcc's for what is private to a file, and those that version Thrust and CUB. */
const GENERATED_SCOPE = /\b(?:_INTERNAL_\w+|(?:THRUST|CUB)_\d+_SM_\w+|(?<=cuda::std::)__\d+)::/g;
/** A function's own variable, such as a shared array, is named after the function's whole signature. */
const LOCAL_SCOPE = /^.*\)::(?=\w+$)/;

async function runNvdisasm(cubin: Buffer, { toolkit, environment }: Toolchain, signal?: AbortSignal): Promise<string> {
  const folders = [...(toolkit ? [path.join(toolkit.root, 'bin')] : []), ...searchPath(environment)];
  const program = findProgram(['nvdisasm'], folders);
  const fix = t`Install nvdisasm ${toolkit?.version} from the CUDA toolkit's installer, or conda-forge's cuda-nvdisasm, beside nvcc or on PATH. PTX works without it.`;
  if (!program) throw new UserError('no-nvdisasm', t`SASS comes from nvdisasm, which was not found.`, { fix });
  const folder = await makeScratchFolder();
  try {
    await writeFile(path.join(folder, 'code.cubin'), cubin);
    const args = ['--print-code', '--print-line-info-inline', 'code.cubin'];
    const options = { environment, workingDirectory: folder, signal, maxLogBytes: MAX_SASS_BYTES };
    const { ok, log } = await runTool({ program, args }, options);
    if (ok) return log;
    throw new UserError('nvdisasm-failed', t`${program} failed: ${log.trim().slice(-500)}`, { fix });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Gives origins real paths. Library code is put down to the user's line that called it, if there is one. */
function originResolver({ build: { workDir, staging, context }, unit }: DeviceCode) {
  const own = new Set(unit.reached.filter((file) => file === unit.source || !isInside(context.nativeDir, file)));
  const paths = new Map<string, string>();
  const realPath = (written: string) => {
    const file = paths.get(written) ?? path.resolve(workDir, staging.restorePaths(unescapePath(written)));
    paths.set(written, file);
    return file;
  };
  const isOwn = ({ file }: SourceLine) => own.has(file);
  const resolve = (origin: SourceLine[]) => {
    const places = origin.map(({ file, line }) => ({ file: realPath(file), line }));
    return places.some(isOwn) ? places.filter(isOwn) : places.slice(0, 1);
  };
  return { isOwn, resolve };
}

async function nameRoutines(routines: Routine[], code: DeviceCode): Promise<NamedRoutine[]> {
  const symbols = new Set(routines.map(({ symbol }) => symbol));
  // A parameter repeats its function's whole name.
  const texts = routines.map(({ symbol, lines }) =>
    lines.map(({ text }) => (symbol ? text.replaceAll(`${symbol}_param_`, 'param_') : text)),
  );
  const mangled = texts.flat().flatMap((text) => text.match(MANGLED_NAME) ?? []);
  const names = await demangle([...symbols, ...mangled], code.build.context.toolchain);
  const nameOf = (symbol: string) => (names.get(symbol) ?? symbol).replace(GENERATED_SCOPE, '');
  const operandOf = (symbol: string) =>
    symbols.has(symbol) ? nameOf(symbol) : nameOf(symbol).replace(LOCAL_SCOPE, '');
  const { isOwn, resolve } = originResolver(code);
  return routines.map(({ symbol, isKernel, lines: written }, index) => {
    const own = texts[index] ?? [];
    const lines = written.map((line, at) => ({
      ...line,
      text: (own[at] ?? '').replace(MANGLED_NAME, operandOf),
      origin: line.origin && resolve(line.origin),
    }));
    const callees = [...new Set(own.join('\n').match(SYMBOL))].filter((word) => symbols.has(word));
    const outermost = written.find(({ origin }) => origin)?.origin?.slice(-1) ?? [];
    return { symbol, isKernel, lines, name: nameOf(symbol), callees, isOwn: resolve(outermost).some(isOwn) };
  });
}

/** Choosing another kernel, or editing host code, needs no new disassembly. */
const remembered = new Map<string, NamedRoutine[]>();

export async function disassemble(
  code: DeviceCode,
  { arch, ptx, cubin }: Variant,
  format: AssemblyChoice['format'],
  signal?: AbortSignal,
): Promise<NamedRoutine[]> {
  const input = format === 'ptx' ? ptx : cubin;
  if (input === undefined) throw new UserError('no-sass', t`The compiler's options leave no machine code for ${arch}.`);
  const key = createHash('sha256').update(code.unit.source).update(input).digest('hex');
  const parse = async () =>
    typeof input === 'string'
      ? parsePtx(input)
      : parseSass(await runNvdisasm(input, code.build.context.toolchain, signal));
  const routines = remembered.get(key) ?? (await nameRoutines(await parse(), code));
  remembered.delete(key);
  remembered.set(key, routines);
  for (const old of [...remembered.keys()].slice(0, -MAX_REMEMBERED)) remembered.delete(old);
  return routines;
}
