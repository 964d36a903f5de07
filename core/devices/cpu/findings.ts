/** Collects what the CPU runtime catches while a program runs. */
import path from 'node:path';
import type { Diagnostic } from '../../../protocol/diagnostic';
import { t } from '../../../protocol/i18n';
import { adviceOnCpuFinding } from '../../diagnostics/cpu-finding-advice';
import { parseLog } from '../../diagnostics/parse-log';
import type { Inspector } from '../../run/site';
import { logPath, readLog } from '../../run/tool-log';

/** A program that failed for a reason that no finding gives has not been checked to its end. */
export function withEnding(found: Diagnostic[], target: string, status: number | null): Diagnostic[] {
  if (!status || found.some(({ severity }) => severity === 'error')) return found;
  const message = t`The program ended with status ${status}, so the rest of it was not checked.`;
  return [...found, { file: path.resolve(target), line: null, severity: 'error', code: 'program-failed', message }];
}

/** A finding with no line of its own belongs to `target`. */
export const cpuFindings = (target: string): Inspector<Diagnostic[]> => ({
  build: { watcher: 'sanitize' },
  command: (run, site) => ({ ...run, environment: { ...run.environment, WARPBENCH_FINDINGS: logPath(site) } }),
  async read(site, status) {
    const found = parseLog(await readLog(site)).map((finding) => ({
      ...finding,
      ...adviceOnCpuFinding(finding.code),
      file: path.resolve(finding.file ? site.localPath(finding.file) : target),
    }));
    return withEnding(found, target, status);
  },
});
