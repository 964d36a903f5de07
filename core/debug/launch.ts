/**
 * Starts gdb where the program would run, so that the program inherits its terminal, environment and frame socket.
 * gdb's own streams are two named pipes in the site's folder, which a second process relays. Nothing depends on that
 * machine being this one.
 */
import { spawn } from 'node:child_process';
import type { RunCommand } from '../../protocol/build';
import { t } from '../../protocol/i18n';
import { signalTree } from '../process/process-tree';
import type { Site } from '../run/site';
import { inheritedEnvironment } from '../toolchain/environment';
import { UserError } from '../user-error';
import { Gdb } from './gdb';

/** A file in the site's folder, and gdb's name for it: its commands cannot take a path with spaces. */
export const MEMORY_FILE = { name: 'memory', inGdb: '/proc/self/fd/5' };

const MAKE_PIPES = 'mkfifo "$0/commands" "$0/records" 2>/dev/null';

/** In a session of its own the program is in no background job, and so may read the terminal. */
const START_GDB = `${MAKE_PIPES}
exec 3<&0 4>&1 5>"$0/${MEMORY_FILE.name}" <"$0/commands" >"$0/records" 2>&1
rm "$0/commands" "$0/records"
exec setsid -fw "$@"`;

const RELAY = `${MAKE_PIPES}
exec 3<&0
cat <&3 >"$0/commands" &
exec cat "$0/records"`;

/** These come before gdb reads the program. The safe path leaves the system's own printers and libthread_db. */
const SAFETY = [
  'set auto-load local-gdbinit off',
  'set auto-load safe-path $debugdir:$datadir/auto-load',
  'set debuginfod enabled off',
];

/** gdb reads the whole of `*data@n` at once, and a large `n` would take minutes and all the memory there is. */
export const MAX_VALUE_BYTES = 16 * 1024 ** 2;

const SETTINGS = [
  `exec-wrapper /bin/sh -c 'exec "$@" <&3 >&4 2>&4 3<&- 4>&- 5>&-' sh`,
  'mi-async on',
  'breakpoint pending on',
  'charset UTF-8',
  'print thread-events off',
  'print frame-arguments none',
  `max-value-size ${MAX_VALUE_BYTES}`,
  // A function that a watch calls could wait at a barrier, or crash.
  'may-call-functions off',
];

const COMMANDS = [
  'unset environment LINES',
  'unset environment COLUMNS',
  'handle SIGPIPE nostop noprint pass',
  // Arithmetic on the CPU device calls these. To enter and leave each would make a step into a loop very slow.
  'skip -rfunction ^warpbench::cpu::',
];

const CLOSE_MS = 2000;

async function findDebugger(site: Site): Promise<string> {
  if (!(await site.findTool('setsid')))
    throw new UserError('no-debugger', t`Debugging works only for programs that run on Linux.`, {
      fix: t`Choose a Linux machine as a remote device, or use WSL. Ctrl+F5 runs without the debugger.`,
    });
  const isGpu = site.device.kind === 'gpu';
  const found = (isGpu ? undefined : await site.findTool('gdb')) ?? (await site.findTool('cuda-gdb'));
  if (found) return found;
  throw isGpu
    ? new UserError('no-debugger', t`Debugging on the GPU needs cuda-gdb, which was not found.`, {
        fix: t`Install the CUDA toolkit's cuda-gdb package, or choose the CPU device. Ctrl+F5 runs without the debugger.`,
      })
    : new UserError('no-debugger', t`Debugging on the CPU device needs gdb, which was not found.`, {
        fix: t`Install it, on Debian or Ubuntu with "sudo apt install gdb". Ctrl+F5 runs without the debugger.`,
      });
}

/** What to start in place of the program. It waits for `connect`. */
export async function debuggerCommand(run: RunCommand, site: Site): Promise<RunCommand> {
  const options = ['-nx', '-q', '--interpreter=mi3', ...SAFETY.flatMap((command) => ['-iex', command])];
  return {
    ...run,
    program: '/bin/sh',
    args: ['-c', START_GDB, site.folder, await findDebugger(site), ...options, '--args', run.program, ...run.args],
    environment: {
      ...run.environment,
      // gdb starts the program through this shell, and quotes its arguments for this one only.
      SHELL: '/bin/sh',
      DEBUGINFOD_URLS: '',
      // On one core, blocks come in order and no other runs while one is stepped.
      ...(site.device.kind === 'cpu' && { WARPBENCH_CPU_THREADS: '1' }),
    },
  };
}

export interface Connection {
  gdb: Gdb;
  /** gdb ends when its input does, and takes the program with it. */
  close(): void;
}

export async function connect(site: Site, workingDirectory: string): Promise<Connection> {
  const relay = { program: '/bin/sh', args: ['-c', RELAY, site.folder], workingDirectory, environment: {} };
  const { program, args, environment } = await site.launch(relay);
  const child = spawn(program, args, {
    env: { ...inheritedEnvironment(), ...environment },
    stdio: ['pipe', 'pipe', 'ignore'],
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  child.on('error', () => child.stdout.push(null));
  const gdb = new Gdb(child.stdout, child.stdin);
  const close = () => {
    child.stdin.end();
    // The relay waits for ever if gdb never came.
    const isAlive = () => child.exitCode === null && child.signalCode === null;
    setTimeout(() => isAlive() && child.pid && signalTree(child.pid, 'SIGTERM'), CLOSE_MS).unref();
  };
  void gdb.closed.then(close);
  return { gdb, close };
}

export async function configure(gdb: Gdb): Promise<void> {
  for (const setting of SETTINGS) await gdb.send(`-gdb-set ${setting}`);
  await gdb.send('-enable-pretty-printing');
  for (const command of COMMANDS) await gdb.type(command);
}
