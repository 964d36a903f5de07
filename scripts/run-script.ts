import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import path from 'node:path';
import { hasDisplay } from '../cli/app/display';
import { UserError } from '../core/user-error';

export { hasDisplay };

export const repositoryRoot = path.join(import.meta.dirname, '..');

/** Runs a program in the foreground and returns its exit status. */
export function runProgram(program: string, args: string[], options: SpawnSyncOptions = {}): number {
  const { status, error } = spawnSync(program, args, { stdio: 'inherit', ...options });
  if (error) throw error;
  return status ?? 1;
}

/** Runs Node in the foreground, under Xvfb if there is no display. */
export function runWithDisplay(args: string[], options: SpawnSyncOptions = {}): number {
  if (hasDisplay()) return runProgram(process.execPath, args, options);
  const screen = ['--auto-servernum', '--server-args=-screen 0 1600x1000x24 -nolisten tcp'];
  return runProgram('xvfb-run', [...screen, process.execPath, ...args], options);
}

/** Exits with the script's status, and prints a UserError without its stack. */
export async function runScript(script: () => number | Promise<number>): Promise<void> {
  try {
    process.exitCode = await script();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    console.error([error.message, error.details.fix].filter(Boolean).join('\n'));
    process.exitCode = 1;
  }
}
