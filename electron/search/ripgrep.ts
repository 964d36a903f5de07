import { spawn } from 'node:child_process';
import { outsideArchive } from '../../core/paths';
import { linesOf } from '../../core/process/lines';
import { UserError } from '../../core/user-error';
import { t } from '../../protocol/i18n';

/** With no configuration file ripgrep starts no other program, so it is safe in an untrusted folder. */
const COMMON_ARGUMENTS = ['--no-config', '--no-messages', '--hidden', '--glob=!.git', '--glob=!node_modules'];

/** The folder's own .gitignore counts even in an unpacked download. One above it might hide the whole project. */
const IGNORE_ARGUMENTS = ['--no-require-git', '--no-ignore-parent'];

/** Yields the bundled ripgrep's output by line. Aborting, or leaving the loop, ends the process. */
export async function* ripgrep(folder: string, args: string[], signal: AbortSignal): AsyncGenerator<string> {
  const { rgPath } = await import('@vscode/ripgrep');
  const child = spawn(outsideArchive(rgPath), [...COMMON_ARGUMENTS, ...IGNORE_ARGUMENTS, ...args, '--', '.'], {
    cwd: folder,
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
    signal,
  });
  let complaint = '';
  child.stderr.on('data', (chunk: Buffer) => (complaint += chunk.toString()));
  const ended = new Promise<Error | number | null>((resolve) => child.on('error', resolve).on('close', resolve));
  try {
    for await (const line of linesOf(child.stdout)) {
      if (signal.aborted) return;
      yield line;
    }
    const outcome = await ended;
    if (signal.aborted) return;
    if (outcome instanceof Error) throw outcome;
    if (outcome === 2 && complaint) {
      const reason = /^error: (.*)/m.exec(complaint)?.[1] ?? complaint.replace(/^rg: /, '').split('\n')[0];
      throw new UserError('bad-pattern', t`The pattern is not valid: ${reason}.`);
    }
  } finally {
    child.kill();
    child.stdout.destroy();
  }
}
