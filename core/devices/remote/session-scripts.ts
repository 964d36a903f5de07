/**
 * What a shell on the far side is told. It has a private folder of its own, where whatever it starts keeps its named
 * pipes and, in `NAME.pid`, its process group.
 */
import { randomBytes } from 'node:crypto';
import { quoteForShell } from '../../process/quoting';

/** Whatever came before this line was printed by a login script. */
export const GREETING = 'WARPBENCH-BEGINS';
/** Starts the lines that processes report on the shell's error stream. */
export const EVENT = 'warpbench-event-';
/** Starts the name of an srun. */
export const JOB = 'job';
/** Ends each part of a reply. No file or message holds it. */
export const MARK = randomBytes(16).toString('hex');
const SILENCE_SECONDS = 60;

/** An empty file belongs to a process that is just starting. */
export const SIGNAL_FUNCTION = `signal_group() {
  while [ -e "$2" ] && ! read -r group <"$2"; do sleep 0.01; done
  [ -e "$2" ] && kill -s "$1" -- "-$group"
} 2>/dev/null`;

/**
 * Runs the commands on its input. When that ends or falls silent, it ends all that they started. An srun first gets a
 * second in which the shell in its job can do the same.
 */
export const sessionScript = (silenceSeconds = SILENCE_SECONDS): string => `
session=$(mktemp -d /tmp/warpbench-XXXXXX) && cd "$session" || exit
${SIGNAL_FUNCTION}
await_silence() {
  while [ "$({ timeout --foreground ${silenceSeconds} head -c 1 || kill 0; } | wc -c)" = 1 ]; do
    timeout --foreground 1 cat >/dev/null
  done
}
trap : HUP INT TERM PIPE
printf '\\n${GREETING}\\n%s\\n%s\\n%s\\n%s\\n%s' "$session" "$WARPBENCH_FOLDER" "$SLURM_JOB_ID" "$SLURMD_NODENAME" ${MARK}
unset WARPBENCH_FOLDER
mkfifo heard
await_silence <heard >/dev/null 2>&1 &
tee heard | /bin/sh
exec >/dev/null 2>&1
: >ending
for file in *.pid; do case $file in ${JOB}*) ;; *) signal_group TERM "$file" ;; esac; done
tries=0
while set -- *.pid && [ -e "$1" ] && [ $((tries += 1)) -le 250 ]; do
  [ $tries = 50 ] && for file; do signal_group TERM "$file"; done
  sleep 0.02
done
for file; do signal_group KILL "$file"; done
[ -e temporaries ] && xargs -0 rm -rf -- <temporaries
cd / && rm -rf "$session"`;

/** Joins its own streams to the named pipes of `name`, with the commands of `relay`. They find its input as 3 and its errors as 4. */
export const relayScript = (session: string, name: string, relay: string): string => `{
cd ${quoteForShell(session)} || exit
trap 'rm -f relay${name}.pid' EXIT
trap 'exit 0' HUP TERM PIPE
echo $$ >relay${name}.pid && [ ! -e ending ] || exit
mkfifo ${name}.in ${name}.out ${name}.err 2>/dev/null
printf '\\n${GREETING}\\n'
printf '\\n${GREETING}\\n' >&2
exec 3<&0 4>&2 2>/dev/null
${relay}
exit 0
}`;

export const shellWords = (words: string[]): string => words.map(quoteForShell).join(' ');
