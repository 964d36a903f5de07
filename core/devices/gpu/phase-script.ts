/** Runs nvcc's phases side by side from one shell script, for a machine where each command costs a round trip. */
import { randomBytes } from 'node:crypto';
import type { Command } from '../../../protocol/build';
import type { Step } from '../../build/step';
import { guessingModuleId, PLANNED_FOLDER, type Phase } from './phase-plan';

/** Joins the compilers' lists of headers into one such as nvcc writes, which escapes only spaces. */
const JOIN_LISTS = String.raw`sed -s -e '1s/^[^:]*://' -e 's/\\#/#/g' -e 's/\$\$/$/g'`;

/** Rounds of phases, each of which needs only what earlier rounds have written. */
function inRounds(phases: Phase[]): Phase[][] {
  const rounds: Phase[][] = [];
  const readyIn = new Map<string, number>();
  for (const phase of phases) {
    const round = Math.max(0, ...phase.inputs.map((name) => readyIn.get(name) ?? 0));
    (rounds[round] ??= []).push(phase);
    for (const name of phase.outputs) readyIn.set(name, round + 1);
  }
  return rounds;
}

/**
 * Writes and prints what the step's nvcc would. The last phase is the host compile. Every word of a command is an
 * argument of the script, so none is read by the shell.
 */
export function phaseScript(
  phases: Phase[],
  variables: Record<string, string>,
  { actions, output, dependencies }: Step,
): Command {
  const [nvcc] = actions as [Command];
  // A new one for each run, since the tools of a build that was cut off may still be writing to theirs.
  const folder = PLANNED_FOLDER + randomBytes(4).toString('hex');
  const args: string[] = [];
  const words = (...texts: string[]) =>
    texts.map((text) => `"\${${args.push(text.replace(PLANNED_FOLDER, folder))}}"`).join(' ');
  const fileOf = (phase: Phase, ending = '') => `${folder}/${phase.outputs[0]}${ending}`;
  const makersOf = ({ inputs }: Phase) => phases.filter(({ outputs }) => outputs.some((name) => inputs.includes(name)));

  function run(phase: Phase): string {
    const conditions = makersOf(phase).map((maker) => `[ -e ${fileOf(maker, '.ok')} ]`);
    const listing = phase.kind === 'preprocess' ? ['-MD', '-MF', `${PLANNED_FOLDER}/${phase.outputs[0]}.d`] : [];
    const command = `${words(phase.program, ...phase.args, ...listing)} >${fileOf(phase, '.log')} 2>&1`;
    return [...conditions, command, `: >${fileOf(phase, '.ok')}`].join(' && ');
  }

  /** cicc runs beside cudafe++, and again if the two come to different module ids. */
  function amend(phase: Phase): string[] {
    const { given, guessed } = guessingModuleId(phase) ?? {};
    if (!given) return [];
    const isSame = `[ -e ${fileOf(phase, '.ok')} ] && cmp -s ${folder}/${given} ${folder}/${guessed} 2>/dev/null`;
    return [`${isSame} || { rm -f ${fileOf(phase, '.ok')}; ${run(phase)}; }`];
  }

  const eager = phases.map((phase) => guessingModuleId(phase)?.phase ?? phase);
  const planned = (phase: Phase) => phases[eager.indexOf(phase)] ?? phase;
  const together = (commands: string[]) => commands.map((command) => `{ ${command}; } &\n`).join('') + 'wait';
  const lines = [
    `mkdir -p ${folder} || exit`,
    `trap 'rm -rf ${folder}' EXIT`,
    `export ${words(...Object.entries(variables).map(([name, value]) => `${name}=${value}`))}`,
    ...inRounds(eager).flatMap((round) => [together(round.map(run)), ...round.map(planned).flatMap(amend)]),
    // nvcc stops at the first failure, so says nothing of what follows it.
    `for phase in ${phases.map((phase) => fileOf(phase)).join(' ')}; do`,
    '  [ -s $phase.log ] && cat $phase.log',
    '  [ -e $phase.ok ] && continue',
    '  [ -s $phase.log ] && exit 1',
    // On a full disk no log can be kept.
    `  rm -rf ${folder}; exec ${words(nvcc.program, ...nvcc.args)}`,
    'done',
    `{ echo object:; ${JOIN_LISTS} ${folder}/*.d; } >${words(dependencies?.file ?? '/dev/null')} && mv ${fileOf(phases.at(-1) as Phase)} ${words(output)}`,
  ];
  return { program: '/bin/sh', args: ['-c', lines.join('\n'), 'sh', ...args] };
}
