import { dialog } from 'electron';
import { writeChoices } from '../../core/toolchain/choices';
import { queryDevices } from '../../core/toolchain/doctor/device-query';
import { examine, summarise } from '../../core/toolchain/doctor/doctor';
import { install } from '../../core/toolchain/doctor/install';
import { UserError } from '../../core/user-error';
import type { doctorRequests } from '../../protocol/doctor';
import { t } from '../../protocol/i18n';
import type { Handlers } from '../../protocol/request';
import type { ProjectContext } from '../project-context';
import type { Workspace } from '../workspace';

export function doctorHandlers(workspace: Workspace, projects: ProjectContext): Handlers<typeof doctorRequests> {
  /** The page may choose among these, and cannot name a program of its own to be run. */
  let found = new Set<string>();
  let installing: { controller: AbortController; finished: Promise<unknown> } | undefined;
  const cancelInstall = async () => {
    installing?.controller.abort();
    await installing?.finished.catch(() => {});
  };
  workspace.own(cancelInstall);

  function trustedFolder(): string {
    workspace.requireTrust();
    return workspace.folder;
  }

  return {
    'doctor.summary': () => summarise(trustedFolder()),
    'doctor.examine': async ({ refresh }) => {
      const onActivity = (activity: string) => workspace.send('doctor.examining', { activity });
      const report = await examine(trustedFolder(), { refresh, onActivity });
      found = new Set([...report.toolkits, ...report.compilers].map(({ program }) => program));
      return report;
    },
    'doctor.devices': async () => queryDevices(await projects.toolchain()),
    'doctor.choose': (change) => {
      const unknown = [change.nvcc, change.hostCompiler, change.python].find(
        (program) => program && !found.has(program),
      );
      if (unknown) throw new UserError('not-found', t`${unknown} is not among the programs that were found.`);
      return writeChoices(change);
    },
    'doctor.browse': async (key) => {
      const title = { nvcc: t`Choose nvcc`, hostCompiler: t`Choose a C++ Compiler`, python: t`Choose Python` }[key];
      const [program] = (await dialog.showOpenDialog(workspace.window, { title, properties: ['openFile'] })).filePaths;
      if (program) await writeChoices({ [key]: program });
    },
    'doctor.install': async (wanted) => {
      if (installing) throw new UserError('busy', t`Another installation is under way.`);
      const controller = new AbortController();
      const { signal } = controller;
      const finished = install(trustedFolder(), wanted, {
        signal,
        onProgress: (progress) => workspace.send('doctor.installing', progress),
      });
      installing = { controller, finished };
      try {
        await finished;
        return true;
      } catch (error) {
        if (signal.aborted) return false;
        throw error;
      } finally {
        installing = undefined;
      }
    },
    'doctor.cancelInstall': cancelInstall,
  };
}
