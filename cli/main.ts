// First, because other modules translate their constants as they load.
import '../core/locale/follow-system';
import { CommanderError, type Command } from 'commander';
import { asUserError, UserError } from '../core/user-error';
import { ATTACH_COMMAND } from '../protocol/build';
import { Cancelled } from './cancellation';
import { usageMessage } from './commander-words';
import { addBuildCommand, exitStatus } from './commands/build';
import { emptyProgram } from './empty-program';
import { formatDiagnostic, printJson, say } from './terminal';

async function report(error: unknown): Promise<number> {
  if (error instanceof Cancelled) {
    say(error.message);
    return error.status;
  }
  if (error instanceof CommanderError && error.exitCode === 0) return 0;
  const known =
    error instanceof CommanderError ? new UserError('usage', usageMessage(error.message)) : asUserError(error);
  if (!known) console.error(error);
  const { diagnosticOf } = await import('../core/build/build');
  const diagnostics = [diagnosticOf(known ?? new UserError('internal', String(error)), '.')];
  if (known) diagnostics.map(formatDiagnostic).forEach(say);
  const ownArguments = process.argv.slice(2, process.argv.includes('--') ? process.argv.indexOf('--') : undefined);
  if (ownArguments.includes('--json')) printJson({ ok: false, output: null, diagnostics });
  return exitStatus(diagnostics);
}

/** The commands that follow every edit do not wait for the others to load. */
async function loadProgram(name: string | undefined): Promise<Command> {
  if (name !== 'build' && name !== 'run') return (await import('./program')).program;
  const program = emptyProgram();
  (name === 'build' ? addBuildCommand : (await import('./commands/run')).addRunCommand)(program);
  return program;
}

async function main(name: string | undefined): Promise<void> {
  if (name === ATTACH_COMMAND) return (await import('./attach')).attach(process.argv[3] ?? '');
  // Commander would otherwise read Electron's arguments differently from Node's.
  await (await loadProgram(name)).parseAsync(process.argv, { from: 'node' });
}

// A reader that has gone, as after `| head`, is no reason to leave compilers running.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

main(process.argv[2]).catch(async (error: unknown) => (process.exitCode = await report(error)));
