/** Checks a program on either device: the CPU device does it itself in one run, and compute-sanitizer in one for each tool. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { t } from '../../protocol/i18n';
import { SANITIZER_TOOLS, type SanitizeReport, type SanitizerTool, type ToolChoice } from '../../protocol/sanitize';
import { withEnding } from '../devices/cpu/findings';
import { isInterruption, type StagedInspector } from '../run/stages';
import { readLog, underTool } from '../run/tool-log';
import { UserError } from '../user-error';
import { PADDING_BYTES } from './describe';
import { gpuFindings, MAX_RECORDS } from './findings';
import { cpuChecks } from './on-the-cpu';
import { parseSanitizerLog } from './parse-report';
import { restorePaths } from './restore-paths';

const ON_THE_CPU: SanitizerTool[] = ['memcheck', 'racecheck', 'synccheck'];

const OPTIONS: Partial<Record<SanitizerTool, string[]>> = {
  memcheck: ['--leak-check', 'full', '--padding', String(PADDING_BYTES), '--report-api-errors', 'explicit'],
  // The other report names threads, but has a record for each byte, so the first race would hide all others.
  racecheck: ['--racecheck-report', 'analysis'],
};

function stage(target: string, tools: SanitizerTool[], earlier: SanitizeReport): StagedInspector<SanitizeReport> {
  const [tool = 'memcheck', ...later] = tools;
  const cpu = cpuChecks(target);
  return {
    build: cpu.build,
    async command(run, site) {
      if (site.device.kind === 'cpu') {
        if (ON_THE_CPU.includes(tool)) return cpu.command(run, site);
        throw new UserError('usage', t`The CPU device cannot check for uninitialised reads.`, { fix: t`Use a GPU.` });
      }
      const program = await site.findTool('compute-sanitizer');
      if (!program) {
        throw new UserError('no-sanitizer', t`compute-sanitizer is not installed, so nothing was checked.`, {
          fix: t`Add it with the Doctor ("warpbench doctor --install compute-sanitizer"), or choose the CPU device.`,
        });
      }
      const common = ['--tool', tool, '--strip-paths', 'no', '--print-limit', String(MAX_RECORDS)];
      return underTool(program, [...common, ...(OPTIONS[tool] ?? [])], run, site);
    },
    // Beyond its limit the tool goes on counting, which for a million errors takes far longer than the program.
    hasEnough: async (site) => parseSanitizerLog(await readLog(site)).records.length >= MAX_RECORDS,
    async read(site, status) {
      const stopped = isInterruption(status);
      if (site.device.kind === 'cpu')
        return {
          report: {
            diagnostics: await cpu.read(site, stopped ? null : status),
            checked: stopped ? [] : ON_THE_CPU,
            stopped,
          },
        };
      const localPath = (file: string) => path.resolve(site.localPath(file));
      const log = restorePaths(await readLog(site), (file) => existsSync(localPath(file)));
      const found = gpuFindings(log, { target, localPath, wasStopped: stopped });
      const diagnostics = [...earlier.diagnostics, ...found.diagnostics];
      const report = { diagnostics, checked: found.isChecked ? [...earlier.checked, tool] : earlier.checked, stopped };
      // A program that fails its own test is what the later tools are for.
      if (later.length > 0 && found.isChecked && !found.isBroken && !stopped)
        return { report, next: stage(target, later, report) };
      return { report: { ...report, diagnostics: withEnding(diagnostics, target, stopped ? null : status) } };
    },
  };
}

/** A finding with no line of its own belongs to `target`. */
export function sanitizer(target: string, choice: ToolChoice): StagedInspector<SanitizeReport> {
  const tools = choice === 'all' ? [...SANITIZER_TOOLS] : [choice];
  return stage(path.resolve(target), tools, { diagnostics: [], checked: [], stopped: false });
}
