/** Finds the user's line in each stack, with addr2line on the machine that has the program. */
import type { SourcePlace } from '../../protocol/trace-model';
import { runTool } from '../process/run-tool';
import type { Site } from '../run/site';
import { inheritedEnvironment } from '../toolchain/environment';
import { isCudaModule, isForeignModule, isForeignSource } from './foreign-code';
import type { StackFrame } from './records';

/** One level of inlining. Its line is 0 if there is no debug information. */
export interface Level extends SourcePlace {
  function: string;
}

export interface Caller {
  place?: SourcePlace;
  /** The line called a library, such as cuBLAS, which made the call. */
  library?: string;
}

/** The levels at some offsets of a program or library, innermost first. */
export type LineReader = (module: string, offsets: number[]) => Promise<Map<number, Level[]>>;

const SHARED_LIBRARY = /\.so[\d.]*$/;
const STUB = /__device_stub_+(\w+)/;

const OFFSETS_IN_ONE_COMMAND = 4000;

/** From `addr2line -aCfi`. */
export function parseLevels(output: string): Map<number, Level[]> {
  const found = new Map<number, Level[]>();
  for (const part of output.split(/^(?=0x[\da-f]+$)/m)) {
    const [offset = '', ...lines] = part.split('\n');
    const levels = Array.from({ length: Math.floor(lines.length / 2) }, (_, index) => {
      const [, file = '', line = '0'] =
        /^(.*):(\d+)(?: \(discriminator \d+\))?$/.exec(lines[2 * index + 1] ?? '') ?? [];
      return { function: lines[2 * index] ?? '', file, line: Number(line) };
    });
    found.set(Number(offset), levels);
  }
  return found;
}

export function linesAt(site: Site): LineReader {
  let tool: Promise<string | undefined> | undefined;
  return async (module, offsets) => {
    const program = await (tool ??= site.findTool('addr2line'));
    let output = '';
    for (let first = 0; program && first < offsets.length; first += OFFSETS_IN_ONE_COMMAND) {
      const asked = offsets.slice(first, first + OFFSETS_IN_ONE_COMMAND).map((offset) => offset.toString(16));
      const args = ['-aCfie', module, ...asked];
      const command = await site.launch({ program, args, workingDirectory: site.folder, environment: {} });
      const environment = { ...inheritedEnvironment(), ...command.environment };
      const { log } = await runTool(command, { environment, workingDirectory: command.workingDirectory });
      output += log.replace(/^\S*addr2line: .*\n/gm, '');
    }
    return parseLevels(output);
  };
}

/** nvcc gives each kernel a host function of the same name, on the kernel's own line, that only calls its stub. */
function standsForKernel(level: Level, stub: string): boolean {
  const name = /(\w+)(?:<.*>)?(?:\(.*\))?$/.exec(level.function.replace('(anonymous namespace)', ''))?.[1] ?? '';
  return stub.includes(`${name.length}${name}`);
}

function callerOf(stack: StackFrame[], levelsOf: (frame: StackFrame) => Level[]): Caller {
  let stub = '';
  for (const [depth, frame] of stack.entries()) {
    for (const level of levelsOf(frame)) {
      const generated = STUB.exec(level.function)?.[1];
      if (generated) stub ||= generated;
      if (generated || level.line === 0 || isForeignSource(level.file)) continue;
      if (stub && standsForKernel(level, stub)) {
        stub = '';
        continue;
      }
      // A library of the user's may call the copy of the runtime that is in the program.
      const library = stack
        .slice(0, depth)
        .findLast(({ file }) => file !== frame.file && SHARED_LIBRARY.test(file) && !isCudaModule(file));
      return { place: { file: level.file, line: level.line }, library: library?.file };
    }
  }
  return {};
}

/** One for each stack. */
export async function findCallers(stacks: StackFrame[][], readLines: LineReader): Promise<Map<StackFrame[], Caller>> {
  const unread = stacks.flat().filter(({ file, isLine }) => !isLine && !isCudaModule(file) && !isForeignModule(file));
  const modules = new Map<string, Map<number, Level[]>>();
  for (const module of new Set(unread.map(({ file }) => file))) {
    const offsets = unread.filter(({ file }) => file === module).map(({ position }) => position);
    modules.set(module, await readLines(module, [...new Set(offsets)]));
  }
  const levelsOf = ({ file, position, isLine }: StackFrame) =>
    isLine ? [{ function: '', file, line: position }] : (modules.get(file)?.get(position) ?? []);
  return new Map(stacks.map((stack) => [stack, callerOf(stack, levelsOf)]));
}
