import type { Command } from 'commander';
import { t } from '../../protocol/i18n';
import { buildRequest, withBuildOptions, type BuildFlags } from '../build-options';
import { formatDiagnostic, printJson, say } from '../terminal';

export function addExportCMakeCommand(exporting: Command): void {
  withBuildOptions(exporting.command('cmake'), { isLocal: true })
    .description(t`write a CMakeLists.txt beside the project, with every configuration, and print its path`)
    .action(async (target: string, flags: BuildFlags) => {
      const { exportCMake } = await import('../../core/interop/cmake/export');
      const result = await exportCMake(buildRequest(target, flags));
      if (flags.json) return printJson({ ok: true, ...result });
      result.diagnostics.map(formatDiagnostic).forEach(say);
      console.log(result.output);
    });
}
