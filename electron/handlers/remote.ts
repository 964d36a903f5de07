import { listHosts } from '../../core/devices/remote/hosts';
import { ensureSettingsFile } from '../../core/devices/remote/settings';
import type { remoteRequests } from '../../protocol/remote';
import type { Handlers } from '../../protocol/request';
import { ownCommand } from '../own-command';
import type { RunContext } from '../running/runner';

export function remoteHandlers({ workspace, terminals, runner }: RunContext): Handlers<typeof remoteRequests> {
  const inBuildPane =
    (verb: string) =>
    ({ host }: { host: string }) => {
      runner.stop();
      terminals.start('build', { ...ownCommand('remote', verb, '--', host), workingDirectory: workspace.folder });
    };
  return {
    'remote.hosts': listHosts,
    'remote.settings': async () => {
      const file = await ensureSettingsFile();
      workspace.access.allow(file);
      return file;
    },
    'remote.check': inBuildPane('check'),
    'remote.clean': inBuildPane('clean'),
  };
}
