/** What a library that was built exports and needs, as the binary itself tells. */
import path from 'node:path';
import type { LibraryReport } from '../../protocol/library';
import { flagsFor } from '../../protocol/properties';
import { usesMsvc } from '../build/host-commands';
import type { PreparedBuild } from '../build/prepare';
import { remoteBuilderFor } from '../build/remote-builder';
import { demangle } from '../kernels/demangle';
import { runTool } from '../process/run-tool';
import { findTool } from '../toolchain/own-tools';

/** What nvcc and the CPU device add to an object. */
const GENERATED = /__device_stub_|^__(cuda|nv_|fatbin)|^_ZN\w*9warpbench|^warpbench_/;

const capturesOf = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), ([, found = '']) => found);

/** From `nm -P`. Weak symbols are copies of inline functions and templates. */
const strongSymbols = (listing: string) => capturesOf(listing, /^(\S+) [TDBR] /gm);

/** From `dumpbin`, or from the `objdump -p` of LLVM or GNU. */
const dllExports = (listing: string) =>
  capturesOf(listing, /^\s+(?:\d+ +[\dA-F]+ [\dA-F]{8}|\d+ +0x[\da-f]+ |\[ *\d+\]) (\S+)(?: = .*)?$/gm);

function toolsOf(build: PreparedBuild, signal?: AbortSignal) {
  const {
    context: { toolchain },
    workDir,
  } = build;
  const { environment, host } = toolchain;
  /** What the first of the tools that is installed prints. */
  return async (...commands: [name: string, ...args: string[]][]) => {
    for (const [name, ...args] of commands) {
      const program = findTool(toolchain, [name, `llvm-${name}`], [path.dirname(host.program)]);
      if (!program) continue;
      const [command, remote] = [{ program, args }, await remoteBuilderFor(build, signal)];
      return (await (remote?.runTool(command) ?? runTool(command, { environment, workingDirectory: workDir, signal })))
        .log;
    }
    return '';
  };
}

async function listSymbols(build: PreparedBuild, ask: ReturnType<typeof toolsOf>): Promise<string[]> {
  const { output, settings, toolchain } = build.context;
  const objects = build.steps.filter(({ unit }) => unit).map((step) => step.output);
  const isStatic = settings.kind === 'staticLibrary';
  if (usesMsvc(build.context) && !isStatic)
    return dllExports(await ask(['dumpbin', '/EXPORTS', output], ['objdump', '-p', output]));
  const listing = await ask(['nm', '-gP', ...objects], ['dumpbin', '/SYMBOLS', ...objects]);
  const own = [...strongSymbols(listing), ...capturesOf(listing, / SECT\w+ .* External +\| (\S+)/g)];
  if (isStatic) return own;
  // The runtime that is linked in is no part of the interface.
  const visible = new Set(strongSymbols(await ask(['nm', toolchain.platform === 'darwin' ? '-gP' : '-DP', output])));
  return own.filter((symbol) => visible.has(symbol));
}

async function listDependencies(build: PreparedBuild, ask: ReturnType<typeof toolsOf>): Promise<string[]> {
  const { context, planner, steps, device } = build;
  const { output, settings, toolchain } = context;
  const msvc = usesMsvc(context);
  if (settings.kind === 'staticLibrary') {
    const runtime = planner.link(steps.filter(({ unit }) => unit)).args;
    const language = msvc ? [] : [toolchain.platform === 'darwin' ? '-lc++' : '-lstdc++', '-lm'];
    return [...flagsFor(msvc ? 'msvcLink' : 'gccLink', settings), ...runtime, ...language];
  }
  const listing = await ask(['objdump', '-p', output], ['dumpbin', '/DEPENDENTS', output]);
  const named = capturesOf(listing, /^\s+(?:NEEDED +|DLL Name: |name (?=\S+\.dylib)|(?=\S+\.dll$))(\S+)/gim);
  // The CUDA runtime opens the driver itself, so no table names it.
  const usesDriver = device.kind === 'gpu' && context.units.some(({ language }) => language === 'cuda');
  return [...new Set([...named, ...(usesDriver ? [msvc ? 'nvcuda.dll' : 'libcuda.so.1'] : [])])];
}

export async function reportLibrary(build: PreparedBuild, signal?: AbortSignal): Promise<LibraryReport> {
  const { settings, toolchain } = build.context;
  const ask = toolsOf(build, signal);
  const [listed, dependencies] = await Promise.all([listSymbols(build, ask), listDependencies(build, ask)]);
  const symbols = [...new Set(listed)]
    .map((symbol) => (toolchain.platform === 'darwin' ? symbol.slice(1) : symbol))
    .filter((symbol) => !GENERATED.test(symbol));
  const names = await demangle(symbols, toolchain);
  const exports = symbols.sort().map((symbol) => ({ symbol, name: names.get(symbol) ?? symbol }));
  return { exports, dependencies, isStatic: settings.kind === 'staticLibrary' };
}
