/** Checks a program on either device: the CPU device does it itself in one run, and compute-sanitizer in one for each tool. */
import path from 'node:path';
import { SANITIZER_TOOLS, type SanitizeReport, type SanitizerTool, type ToolChoice } from '../../protocol/sanitize';
import { cpuFindings, withEnding } from '../devices/cpu/findings';
import { isInterruption, type StagedInspector } from '../run/stages';
import { readLog, underTool } from '../run/tool-log';
import { UserError } from '../user-error';
import { PADDING_BYTES } from './describe';
import { gpuFindings } from './findings';

const ON_THE_CPU: SanitizerTool[] = ['memcheck', 'racecheck', 'synccheck'];
const MAX_RECORDS = 1000;

const OPTIONS: Partial<Record<SanitizerTool, string[]>> = {
  memcheck: ['--leak-check', 'full', '--padding', String(PADDING_BYTES), '--report-api-errors', 'explicit'],
  // The other report names threads, but has a record for each byte, so the first race would hide all others.
  racecheck: ['--racecheck-report', 'analysis'],
};

function stage(target: string, tools: SanitizerTool[], earlier: SanitizeReport): StagedInspector<SanitizeReport> {
  const [tool = 'memcheck', ...later] = tools;
  const cpu = cpuFindings(target);
  return {
    build: cpu.build,
    async command(run, site) {
      if (site.device.kind === 'cpu') {
        if (ON_THE_CPU.includes(tool)) return cpu.command(run, site);
        throw new UserError('usage', 'The CPU device cannot check for uninitialised reads.', { fix: 'Use a GPU.' });
      }
      const program = await site.findTool('compute-sanitizer');
      if (!program) {
        throw new UserError('no-sanitizer', 'compute-sanitizer is not installed, so nothing was checked.', {
          fix: 'Add it with the Doctor ("warpbench doctor --install compute-sanitizer"), or choose the CPU device.',
        });
      }
      const common = ['--tool', tool, '--strip-paths', 'no', '--print-limit', String(MAX_RECORDS)];
      return underTool(program, [...common, ...(OPTIONS[tool] ?? [])], run, site);
    },
    async read(site, status) {
      const stopped = status === null;
      if (site.device.kind === 'cpu')
        return { report: { diagnostics: await cpu.read(site, status), checked: stopped ? [] : ON_THE_CPU, stopped } };
      const localPath = (file: string) => path.resolve(site.localPath(file));
      const found = gpuFindings(await readLog(site), { target, localPath, status });
      const diagnostics = [...earlier.diagnostics, ...found.diagnostics];
      const report = { diagnostics, checked: found.isChecked ? [...earlier.checked, tool] : earlier.checked, stopped };
      // A program that fails its own test is what the later tools are for.
      if (later.length > 0 && found.isChecked && !found.isBroken && !isInterruption(status))
        return { report, next: stage(target, later, report) };
      return { report: { ...report, diagnostics: withEnding(diagnostics, target, status) } };
    },
  };
}

/** A finding with no line of its own belongs to `target`. */
export function sanitizer(target: string, choice: ToolChoice): StagedInspector<SanitizeReport> {
  const tools = choice === 'all' ? [...SANITIZER_TOOLS] : [choice];
  return stage(path.resolve(target), tools, { diagnostics: [], checked: [], stopped: false });
}
