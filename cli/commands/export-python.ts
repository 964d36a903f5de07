import path from 'node:path';
import { Option, type Command } from 'commander';
import type { BuildOptions } from '../../core/build/build';
import type { BuildRequest } from '../../core/build/prepare';
import { locateProject } from '../../core/project/project';
import { UserError } from '../../core/user-error';
import { anyOf, t } from '../../protocol/i18n';
import { LAUNCHER_LIBRARIES, type LauncherLibrary } from '../../protocol/library';
import { buildRequest, withBuildOptions, type BuildFlags } from '../build-options';
import { reportExport } from '../export-report';

interface PythonFlags extends BuildFlags {
  out?: string;
  launch?: string;
  for?: LauncherLibrary;
}

/** The result's output is the module. */
async function exportModule(request: BuildRequest, options: BuildOptions, out: string | undefined) {
  const { buildPythonModule } = await import('../../core/interop/python/module');
  const folder = path.resolve(out ?? (await locateProject(request.target)).folder);
  const { result, module } = await buildPythonModule(request, options, folder);
  return { ...result, output: module?.file ?? null };
}

async function exportPython(target: string, flags: PythonFlags): Promise<void> {
  const { for: library, launch, out } = flags;
  if (launch !== undefined && !library)
    throw new UserError(
      'usage',
      t`Say what launches it: ${anyOf(LAUNCHER_LIBRARIES.map((library) => `--for ${library}`))}.`,
    );
  // A module is mostly imported where it was made, so with no GPU it is for the CPU device.
  const request = buildRequest(target, { ...flags, toRun: flags.device === 'auto' });
  await reportExport(request, flags, async (options) => {
    if (!library) return exportModule(request, options, out);
    const { exportLauncher } = await import('../../core/interop/python/launcher');
    return { output: await exportLauncher({ ...request, launch }, library, out) };
  });
}

export function addExportPythonCommand(exporting: Command): void {
  withBuildOptions(exporting.command('python'), { isLocal: true })
    .description(t`write a module for a library's C interface or for one kernel, and print its path`)
    .option('--out <dir>', t`where the module and its library go (default: the project's folder)`)
    .addOption(new Option('--for <library>', t`write a launcher for a kernel instead`).choices(LAUNCHER_LIBRARIES))
    .option('--launch <name>', t`the named launch, if the project has several`)
    .action(exportPython);
}
