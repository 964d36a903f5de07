/** The file in which a tool that wraps a program says what it saw, apart from the program's own output. */
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { RunCommand } from '../../protocol/build';
import type { Site } from './site';

const LOG = 'tool.log';

export const logPath = ({ folder }: Site): string => `${folder}/${LOG}`;

/** For NVIDIA's tools, which follow child processes alike and take `%` in a log's name for a macro. */
export const underTool = (tool: string, options: string[], run: RunCommand, site: Site): RunCommand => ({
  ...run,
  program: tool,
  args: [
    '--log-file',
    logPath(site).replaceAll('%', '%%'),
    '--target-processes',
    'all',
    ...options,
    run.program,
    ...run.args,
  ],
});

/** Empty if the tool wrote none. */
export async function readLog(site: Site): Promise<string> {
  return readFile(path.join(await site.collect(), LOG), 'utf8').catch(() => '');
}
