/** The call stack, and which of its frames are the user's. */
import type { StackFrame } from '../../protocol/debug';
import { KERNEL_NAME_VARIABLE } from '../devices/cpu/kernels';
import type { Site } from '../run/site';
import { fromDevicePath } from './device-paths';
import { refusal, type Gdb } from './gdb';
import { listOf, textOf, type MiFields } from './mi-parser';

export interface GdbFrame {
  level: number;
  /** Counted from the outermost, so it stays the same while the frame lives. */
  depth: number;
  name: string;
  /** On the program's machine. Empty if not known. */
  file: string;
  line: number;
  isUsers: boolean;
}

export interface Stack {
  frames: GdbFrame[];
  inKernel: boolean;
}

/** A stack that has overflowed has hundreds of thousands. */
export const MAX_FRAMES = 500;

/** Warpbench's own code, the system's and the toolkit's. */
const LIBRARIES = [
  /\/cpu-runtime\/|\/native-kernels\/(include|compat)\//,
  /^\/usr\/(include|lib)\/|\/include\/c\+\+\/|\/sysdeps\//,
  /\/targets\/\w+-linux\/include\/|\/bin\/\.\.\/+include\/|^\/(usr\/local|opt)\/cuda[\d.-]*\/include\/|\.cudafe1\./,
];

/** `file` is as the compiler was told, so it is the editor's name even through a link. */
export function readStack(listed: MiFields[], depth = listed.length): Stack {
  const frames = listed.map((fields, level) => {
    const file = fromDevicePath([fields.file, fields.fullname].map(textOf).find((name) => name.startsWith('/')) ?? '');
    const [name, line] = [textOf(fields.func), Number(fields.line ?? 0)];
    const isUsers =
      file !== '' &&
      line > 0 &&
      !LIBRARIES.some((library) => library.test(file)) &&
      !/^__(wrapper__)?device_stub_/.test(name);
    return { level, depth: depth - level, name, file, line, isUsers };
  });
  // cuda-gdb has its own architecture borrow the name m68k.
  const isOnGpu = /^(m68k|cuda)/.test(textOf(listed[0]?.arch));
  // It also leaves the namespace off a template's name.
  const isOnCpu = frames.some(({ name }) => /(^|::)runFiber<warpbench::cpu::/.test(name));
  return { frames, inKernel: isOnGpu || isOnCpu };
}

const listFrames = async (gdb: Gdb) => listOf((await gdb.send(`-stack-list-frames 0 ${MAX_FRAMES}`)).stack);

export async function listStack(gdb: Gdb): Promise<Stack> {
  return readStack(await listFrames(gdb));
}

/** With true depths however deep it is, which takes gdb longer. */
export async function measureStack(gdb: Gdb): Promise<Stack> {
  const listed = await listFrames(gdb);
  return readStack(
    listed,
    listed.length > MAX_FRAMES ? Number((await gdb.send('-stack-info-depth')).depth) : undefined,
  );
}

/** `--frame` would need `--thread`, which takes cuda-gdb's focus away from the GPU. */
export async function selectFrame(gdb: Gdb, level: number): Promise<void> {
  await gdb.send(`-stack-select-frame ${level}`);
}

/** A lambda's name holds the signatures of all that is around it, and on the CPU device those of the rewriter's. */
const shortName = (name: string) =>
  /\{lambda\(|<lambda\(|^operator\(\)|::\$_\d+::|::'lambda/.test(name) ? 'lambda' : name;

export async function usersFrames(gdb: Gdb, site: Site, { frames, inKernel }: Stack): Promise<StackFrame[]> {
  const shown = frames
    .filter(({ isUsers }) => isUsers)
    .map(({ level, name, file, line }) => ({ level, name: shortName(name), file: site.localPath(file), line }));
  const body = shown.at(-1);
  if (body && inKernel && site.device.kind === 'cpu') {
    await selectFrame(gdb, body.level);
    const value = await gdb.evaluate(KERNEL_NAME_VARIABLE).catch(refusal);
    body.name = /^"(.*)"$/.exec(value)?.[1] ?? body.name;
  }
  return shown;
}
