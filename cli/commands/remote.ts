import type { Command } from 'commander';
import { t } from '../../protocol/i18n';
import { describeRemote } from '../../protocol/remote';
import { cancellable } from '../cancellation';
import { formatAdvice, paint, printable, printJson, say } from '../terminal';

interface Flags {
  json?: boolean;
}

const manage = () => import('../../core/devices/remote/manage');

async function list({ json }: Flags): Promise<void> {
  const [{ listHosts }, { settingsFile }] = await Promise.all([
    import('../../core/devices/remote/hosts'),
    import('../../core/devices/remote/settings'),
  ]);
  const hosts = await listHosts();
  if (json) return printJson({ hosts, settings: settingsFile() });
  for (const host of hosts) console.log(host);
  if (hosts.length === 0)
    say(t`No host is named in your ssh config or in ${printable(settingsFile())}. Add one to either.`);
}

async function check(host: string, { json }: Flags): Promise<void> {
  const report = await cancellable(async (signal) => (await manage()).checkHost(host, signal));
  if (json) return printJson({ ok: true, ...report });
  console.log(printable([t`${host} is ready.`, ...describeRemote(report)].join('\n')));
  for (const { message, fix } of report.findings) say(paint('yellow', printable(message)) + formatAdvice({ fix }));
}

export function addRemoteCommand(program: Command): void {
  const remote = program.command('remote').description(t`list, check and clean the machines that --device can name`);
  remote
    .command('list', { isDefault: true })
    .description(t`list the hosts of your ssh config and your settings`)
    .option('--json', t`print the result as JSON`)
    .action(list);
  remote
    .command('check')
    .description(t`log in to a host, and show its compiler, toolkit and GPUs`)
    .argument('<host>', t`a host from the list, or user@host`)
    .option('--json', t`print the result as JSON`)
    .action(check);
  remote
    .command('clean')
    .description(t`delete Warpbench's folder on a host`)
    .argument('<host>', t`a host from the list, or user@host`)
    .action(async (host: string) => {
      const folder = await cancellable(async (signal) => (await manage()).cleanHost(host, signal));
      say(printable(t`Deleted ${folder} on ${host}.`));
    });
  remote
    .command('disconnect')
    .description(t`close the shared connection to a host, which ends any work there`)
    .argument('<host>', t`a host from the list, or user@host`)
    .action(async (host: string) => {
      const wasOpen = await (await manage()).disconnectHost(host);
      say(wasOpen ? t`Closed the connection to ${host}.` : t`There is no connection to ${host}.`);
    });
}
