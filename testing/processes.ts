import fs from 'node:fs';
import { ignoringFailure } from '../core/ignoring-failure';

/** The live processes with this text in their command or environment, whoever their parent now is. Linux only. */
export function processesMarked(mark: string): { pid: number; command: string }[] {
  const read = (pid: number, part: string) => ignoringFailure(() => fs.readFileSync(`/proc/${pid}/${part}`, 'utf8'));
  return fs
    .readdirSync('/proc')
    .map(Number)
    .filter(Boolean)
    .map((pid) => ({ pid, command: read(pid, 'cmdline')?.replaceAll('\0', ' ') ?? '' }))
    .filter(({ pid, command }) => `${command} ${read(pid, 'environ')}`.includes(mark));
}
