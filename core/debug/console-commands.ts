/** The commands typed in the console that do not simply go to gdb. */
import type { StepKind } from '../../protocol/debug';
import { t } from '../../protocol/i18n';
import { UserError } from '../user-error';

/** These read more lines from gdb's input, which would be the debugger's own commands. */
const READS_ON =
  /^((comm|defin|docu|whi|compi)\w*\b|if\b|(py\w*|pi|gu\w*|shell|!|expr\w*)\s*$|(python-i|guile-r|tui|layout|edit)\w*\b)/;

/** Every command is given the frame that the window shows, so these would have no effect on the next. */
const CHOOSES_FRAME = /^(up|down|(f|frame|select-frame)\s+\d+)\b/;

/** gdb's own would leave the CUDA thread at a barrier, and enter the runtime. */
const MOVES: [RegExp, StepKind | 'continue'][] = [
  [/^(c|cont|continue)$/, 'continue'],
  [/^(n|next)$/, 'over'],
  [/^(s|step)$/, 'into'],
  [/^(fin|finish)$/, 'out'],
];

/** What the debugger does in the command's place, if anything. Throws for a command that cannot work. */
export function moveFor(typed: string): StepKind | 'continue' | undefined {
  const command = typed.trim();
  if (READS_ON.test(command) || /[\r\n]/.test(typed))
    throw new UserError('long-command', t`The console takes only commands of one line.`);
  if (CHOOSES_FRAME.test(command))
    throw new UserError('frame-command', t`Choose the frame in the Call Stack. Commands then apply to it.`);
  return MOVES.find(([pattern]) => pattern.test(command))?.[1];
}
