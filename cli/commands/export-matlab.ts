import type { Command } from 'commander';
import { t } from '../../protocol/i18n';
import { buildRequest, withBuildOptions, type BuildFlags } from '../build-options';
import { reportExport } from '../export-report';

export function addExportMatlabCommand(exporting: Command): void {
  withBuildOptions(exporting.command('matlab'), { isLocal: true })
    .description(t`write a function that builds the MEX file from inside MATLAB, and print its path`)
    .action(async (target: string, flags: BuildFlags) => {
      const { exportBuildScript } = await import('../../core/interop/matlab/export-script');
      const request = buildRequest(target, flags);
      await reportExport(request, flags, async () => ({ output: await exportBuildScript(request) }));
    });
}
