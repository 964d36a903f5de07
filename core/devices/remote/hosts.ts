/** The hosts that the user has named. What each name means is left to ssh. */
import { homedir } from 'node:os';
import path from 'node:path';
import { glob } from 'tinyglobby';
import { DEVICE_CHOICES, HOST_NAME } from '../../../protocol/build';
import { t } from '../../../protocol/i18n';
import { readTextFile } from '../../text/text-file';
import { UserError } from '../../user-error';
import { readSettings, settingsFile, type Destination, type RemoteSettings } from './settings';

/** Services for Git, which give nobody a shell. */
const CODE_HOST = /^(ssh\.)?(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org|dev\.azure\.com)$/;

function wordsOf(line: string): string[] {
  const words = line.replace(/^\s*(\w+)\s*=/, '$1 ').match(/(?:"[^"]*"|'[^']*'|\\.|\S)+/g) ?? [];
  const comment = words.findIndex((word) => word.startsWith('#'));
  return words.slice(0, comment < 0 ? undefined : comment).map((word) => word.replace(/["']|\\( )/g, '$1'));
}

/** The names on `Host` lines that are not patterns, in order, and those of included files. */
export async function hostsInConfig(file: string, home = homedir(), seen = new Set<string>()): Promise<string[]> {
  if (seen.has(file)) return [];
  seen.add(file);
  const text = (await readTextFile(file).catch(() => undefined))?.text ?? '';
  const hosts: string[] = [];
  for (const [keyword = '', ...values] of text.split(/\r?\n/).map(wordsOf)) {
    if (/^host$/i.test(keyword)) hosts.push(...values.filter((name) => HOST_NAME.test(name)));
    if (!/^include$/i.test(keyword)) continue;
    for (const value of values) {
      const pattern = path.resolve(
        home,
        '.ssh',
        value.replace(/^~(?=[\\/])/, () => home),
      );
      const options = { absolute: true, expandDirectories: false, cwd: path.parse(pattern).root };
      const included = /[*?[]/.test(value) ? await glob(pattern.replaceAll(path.sep, '/'), options) : [pattern];
      for (const one of included.sort()) hosts.push(...(await hostsInConfig(one, home, seen)));
    }
  }
  return hosts;
}

async function namedHosts({ sshConfig, hosts }: RemoteSettings): Promise<string[]> {
  const configured = await hostsInConfig(sshConfig ?? path.join(homedir(), '.ssh', 'config'));
  const isUsable = (name: string) => !CODE_HOST.test(name) && !DEVICE_CHOICES.some((choice) => choice === name);
  return [...new Set([...configured, ...Object.keys(hosts)])].filter(isUsable);
}

export const listHosts = async (): Promise<string[]> => namedHosts(await readSettings());

/** A plain word that names no host is more likely a slip than a machine. */
export async function destinationOf(host: string): Promise<Destination> {
  const settings = await readSettings();
  const known = await namedHosts(settings);
  if (HOST_NAME.test(host) && (known.includes(host) || /[@.]/.test(host)))
    return { ...settings.hosts[host], host, sshConfig: settings.sshConfig };
  throw new UserError(
    'usage',
    t`There is no device "${host}". Choose from: ${[...DEVICE_CHOICES, ...known].join(', ')}.`,
    {
      fix: t`To use another machine, write it as user@host, or add it to your ssh config or to ${settingsFile()}.`,
    },
  );
}
