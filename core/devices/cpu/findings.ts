/** Collects what the CPU runtime catches while a program runs. */
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Diagnostic } from '../../../protocol/diagnostic';
import { parseLog } from '../../diagnostics/parse-log';
import type { Inspector } from '../../run/site';

const FINDINGS = 'findings.txt';

/** A finding with no line of its own belongs to `target`. */
export const cpuFindings = (target: string): Inspector<Diagnostic[]> => ({
  build: { watcher: 'sanitize' },
  command: (run, { folder }) => ({
    ...run,
    environment: { ...run.environment, WARPBENCH_FINDINGS: `${folder}/${FINDINGS}` },
  }),
  async read(site, status) {
    const logged = parseLog(await readFile(path.join(await site.collect(), FINDINGS), 'utf8').catch(() => ''));
    const found = logged.map((finding) => ({
      ...finding,
      file: path.resolve(finding.file ? site.localPath(finding.file) : target),
    }));
    if (!status || found.some(({ severity }) => severity === 'error')) return found;
    const message = `The program ended with status ${status}, so the rest of it was not checked.`;
    return [...found, { file: path.resolve(target), line: null, severity: 'error', code: 'program-failed', message }];
  },
});
