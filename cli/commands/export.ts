import type { Command } from 'commander';
import { t } from '../../protocol/i18n';
import { addExportCMakeCommand } from './export-cmake';
import { addExportMatlabCommand } from './export-matlab';
import { addExportPythonCommand } from './export-python';

/** Each format is a subcommand. */
export function addExportCommand(program: Command): void {
  const exporting = program.command('export').description(t`write files that use a project without Warpbench`);
  addExportCMakeCommand(exporting);
  addExportPythonCommand(exporting);
  addExportMatlabCommand(exporting);
}
