/** The small tools beside a compiler, on whichever machine that is. */
import path from 'node:path';
import type { Command } from '../../protocol/build';
import { runTool, type ToolResult } from '../process/run-tool';
import { findProgram, searchPath } from './environment';
import type { Toolchain } from './toolchain';

type Tools = Pick<Toolchain, 'environment' | 'remote'>;

/** The first of the names that is in `folders` or on the path. */
export function findTool({ environment, remote }: Tools, names: string[], folders: string[] = []): string | undefined {
  if (!remote) return findProgram(names, [...folders, ...searchPath(environment)]);
  return names.flatMap((name) => remote.programs.filter((program) => path.posix.basename(program) === name))[0];
}

/** For a tool that reads none of the project's files. */
export async function runToolOf({ environment, remote }: Tools, command: Command, input?: string): Promise<ToolResult> {
  if (!remote) return runTool(command, { environment, input });
  const [{ connect }, { runOn }] = await Promise.all([
    import('../devices/remote/connection'),
    import('../devices/remote/run-on'),
  ]);
  return runOn((await connect(remote.name)).shell, command, { input });
}
