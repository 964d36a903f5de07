/** The tools that single features need. */
import type { Installation, OptionalTool } from '../../../protocol/doctor';
import { sentences, t } from '../../../protocol/i18n';
import { findMatlabs, octaveFolders } from '../../interop/matlab/hosts';
import { findPython } from '../../interop/python/interpreter';
import { findClangd } from '../../language/find-clangd';
import { PROFILER_NAMES } from '../../profile/names';
import { findProgram, searchPath } from '../environment';
import { resolveLinks } from '../folders';
import type { Inventory } from '../inventory';
import { findNvrtc } from '../nvrtc';
import { askTool, BRIEFLY_MS, remembered } from '../probe-cache';
import { programFoldersOf, type Toolkit } from '../toolkit';

type Found = OptionalTool['found'];
const FROM_TOOLKIT = t`Add it with the CUDA toolkit's installer.`;

export function findOptionalTools(
  { environment, isAllowed, choices }: Inventory,
  toolkit?: Toolkit,
): Promise<OptionalTool[]> {
  const toolkitFolders = programFoldersOf(toolkit);

  /** A program that gives no version does not work: Windows, for one, has a python.exe that only opens its store. */
  function working(names: string[], moreFolders: string[] = []): Promise<Found> {
    const folders = [...toolkitFolders, ...searchPath(environment), ...moreFolders];
    return firstWorking(names.flatMap((name) => findProgram([name], folders) ?? []).filter(isAllowed));
  }

  async function firstWorking(programs: string[]): Promise<Found> {
    for (const program of programs) {
      const version = await remembered([program], 'version', async () => {
        const { ok, log } = await askTool({ program, args: ['--version'] }, { environment });
        const answer = ok
          ? (/(?:release|[Vv]ersion) (\d+\.[\d.]*\d)/.exec(log) ?? /(\d+\.[\d.]*\d)/.exec(log))?.[1]
          : undefined;
        return { answer, lifetimeMs: answer ? undefined : BRIEFLY_MS };
      });
      if (version) return { path: program, version };
    }
    return undefined;
  }

  async function clangd(): Promise<Found> {
    const found = await findClangd(environment);
    return found && { path: found.program, version: String(found.version) };
  }

  function nvrtc(): Found {
    const library = findNvrtc(toolkit);
    return library ? { path: library, version: /\.so\.(\d+\.\d+)/.exec(resolveLinks(library))?.[1] } : undefined;
  }

  const python = findPython(choices.python, environment, isAllowed);
  const [matlab] = findMatlabs(environment);
  type Row = [
    name: string,
    purpose: string,
    found: Found | Promise<Found>,
    advice: string,
    install?: Installation['name'],
  ];
  const rows: Row[] = [
    ['clangd', t`Completion and navigation`, clangd(), t`Install it with LLVM.`, 'clangd'],
    ['nvdisasm', t`SASS listings`, working(['nvdisasm']), FROM_TOOLKIT, 'nvdisasm'],
    ['NVRTC', t`Compiling kernels at run time`, nvrtc(), FROM_TOOLKIT, 'nvrtc'],
    [
      'compute-sanitizer',
      t`Memory checks on the GPU`,
      working(['compute-sanitizer']),
      FROM_TOOLKIT,
      'compute-sanitizer',
    ],
    ['Nsight Compute', t`Profiling on the GPU`, working(PROFILER_NAMES), FROM_TOOLKIT],
    [
      'cuda-gdb',
      t`Debugging on the GPU`,
      working(['cuda-gdb']),
      sentences(FROM_TOOLKIT, t`It exists only for Linux.`),
      'cuda-gdb',
    ],
    ['gdb', t`Debugging on the CPU`, working(['gdb']), t`Install your system's gdb package.`, 'gdb'],
    ['lldb', t`Debugging on the CPU`, working(['lldb']), t`Install it with LLVM.`],
    ['Python', t`Calling kernels from Python`, firstWorking(python ? [python] : []), t`Install Python 3.`],
    [
      'MATLAB',
      t`MEX files`,
      matlab && { path: matlab.program, version: matlab.release },
      t`If it is installed, put its bin folder on PATH.`,
    ],
    ['Octave', t`MEX files`, working(['octave-cli', 'octave'], octaveFolders(environment)), t`Install GNU Octave.`],
  ];
  return Promise.all(
    rows.map(async ([name, purpose, pending, advice, install]) => {
      const found = await pending;
      return { name, purpose, found, advice, install: install && !found ? { name: install } : undefined };
    }),
  );
}
