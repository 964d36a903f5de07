/** The commands that start a process from a shell, in a session of its own, and report its end. */
import type { RunCommand } from '../../../protocol/build';
import { quoteForShell } from '../../process/quoting';
import { EVENT, shellWords } from './session-scripts';

export interface TerminalRequest {
  /** For input, output and errors in turn: `t` for the terminal, `-` for a pipe, and `o` for the same as output. */
  marks: string;
  rows: number;
  columns: number;
}

export interface Ending {
  status: number;
  signal?: NodeJS.Signals;
}

/** By Linux's numbers, which are not those of every laptop. */
const SIGNALS =
  ' HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ'
    .split(' ')
    .map((name) => `SIG${name}` as NodeJS.Signals);

/** A shell gives 128 and the signal's number, as a program may too. But it also remarks on any signal except these. */
const UNREMARKED = new Set(['SIGINT', 'SIGKILL', 'SIGPIPE']);

/** Undefined for an event that is a piece of output. */
export function endingIn(event: string): Ending | undefined {
  const [, status, remark] = /^ended (\d+)(.*)/.exec(event) ?? [];
  if (!status) return undefined;
  const signal = Number(status) > 128 ? SIGNALS[Number(status) - 128] : undefined;
  return signal && (remark || UNREMARKED.has(signal)) ? { status: 0, signal } : { status: Number(status) };
}

function commandText({ program, args, workingDirectory, environment }: RunCommand): string {
  const variables = Object.entries(environment).map(([key, value]) => `${key}=${value}`);
  // env would take the program for one more variable.
  const start = program.includes('=') ? ['/bin/sh', '-c', 'exec "$0" "$@"'] : [];
  return `cd ${quoteForShell(workingDirectory)} && exec env -- ${shellWords([...variables, ...start, program, ...args])}; exit 127`;
}

/** Leads the process group. It outlives the signals that the group is sent, and its own remarks go to a file. */
const leader = (name: string, streams: string) => `trap : HUP INT QUIT TERM PIPE
exec 9>&2 2>${name}.remark
(exec 2>&9 ${streams} 3>&- 4>&- 5>&- 6>&- 7>&- 9>&-; . ./${name}.command)
exit`;

const recordGroup = (name: string) => `[ -e ${name}.pid ] && echo $$ >${name}.pid || exit 127`;
const inSession = (name: string, script: string) =>
  `setsid /bin/sh -c ${quoteForShell(`${recordGroup(name)}\n${script}`)}
  status=$?
  read -r group <${name}.pid && kill -s KILL -- "-$group"
  [ -s ${name}.remark ] && status="$status remarked"`;

/** `setsid -f`, since what a shell starts with `&` ignores Ctrl+C. `run` sets `status`. */
function started(name: string, command: RunCommand, run: string): string {
  // One that the session's own end has killed did not end of itself.
  const waiter = `${run}\n[ -e ending ] || echo "${EVENT}${name}:ended $status" >&4\nrm -f ${name}.*`;
  return `printf %s ${quoteForShell(commandText(command))} >${name}.command && : >${name}.pid &&
    setsid -f /bin/sh -c ${quoteForShell(waiter)} >/dev/null 2>&1 3>&-`;
}

/** Both outputs come as events, in lines so short that those of several tools cannot mix. */
export function toolScript(name: string, command: RunCommand, input?: string): string {
  const run = inSession(name, leader(name, `${input === undefined ? '' : `<${name}.input`} 2>&1`));
  const report = `base64 -w 4000 | grep --line-buffered -H --label=${EVENT}${name} '' >&4`;
  const saved = input === undefined ? '' : `printf %s ${quoteForShell(input)} >${name}.input && `;
  return saved + started(name, command, `status=$({ { ${run}\necho "$status" >&5; } | ${report}; } 5>&1)`);
}

/** Its streams are the named pipes of `relay`. What its terminal shows is output, or else errors. */
export function processScript(name: string, command: RunCommand, relay: string, terminal?: TerminalRequest): string {
  const { marks = '---', rows = 0, columns = 0 } = terminal ?? {};
  const streams = ['<&5', '>&6', marks[2] === 'o' ? '2>&1' : '2>&7'].filter((_, index) => marks[index] !== 't');
  const lead = leader(name, streams.join(' '));
  // `script` starts its command with $SHELL.
  const inTerminal = `${recordGroup(name)}
    SHELL=$WARPBENCH_SHELL; unset WARPBENCH_SHELL
    stty iutf8 rows ${rows} cols ${columns}; tty >${name}.terminal
    ${lead}`;
  const run = marks.includes('t')
    ? `WARPBENCH_SHELL=$SHELL SHELL=/bin/sh exec script -qec ${quoteForShell(inTerminal)} /dev/null ${marks[0] === 't' ? '<&5' : ''} >&${marks[1] === 't' ? 6 : 7} 2>&7`
    : lead;
  const pipes = `exec 5<${relay}.in 6>${relay}.out 7>${relay}.err`;
  return `mkfifo ${relay}.in ${relay}.out ${relay}.err 2>/dev/null
    ${started(name, command, inSession(name, `${pipes}\n${run}`))}`;
}
