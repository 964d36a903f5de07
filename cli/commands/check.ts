import { stripVTControlCharacters } from 'node:util';
import type { Command } from 'commander';
import { check } from '../../core/check/check';
import { clauses, t } from '../../protocol/i18n';
import { buildRequest, withBuildOptions, type BuildFlags } from '../build-options';
import { describeKernel, describeTotals, printStep } from '../build-printer';
import { cancellable } from '../cancellation';
import { formatDiagnostic, printJson } from '../terminal';
import { exitStatus } from './build';

export function addCheckCommand(program: Command): void {
  withBuildOptions(program.command('check'), { isLocal: true })
    .description(t`compile a program and check its launches, without running it`)
    .action(async (target: string, flags: BuildFlags) => {
      const onStart = flags.verbose ? printStep : undefined;
      const result = await cancellable((signal) => check(buildRequest(target, flags), { signal, onStart }));
      const { diagnostics, kernels } = result;
      process.exitCode = exitStatus(diagnostics);
      if (flags.json) return printJson(result);
      const totals = clauses(...describeTotals(diagnostics)) || t`No problems`;
      const report = [...kernels.map(describeKernel), ...diagnostics.map(formatDiagnostic), totals].join('\n');
      console.log(process.stdout.isTTY ? report : stripVTControlCharacters(report));
    });
}
