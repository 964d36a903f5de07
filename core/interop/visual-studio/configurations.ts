import { STANDARD_CONFIGURATIONS } from '../../../protocol/build';
import { t } from '../../../protocol/i18n';
import type { Report } from './report';
import { descendants, type Element } from './xml';

export interface Configuration {
  /** In Warpbench. */
  name: string;
  /** In Visual Studio. */
  configuration: string;
  platform: string;
}

const rank = (platform: string) => (/^x64$/i.test(platform) ? 0 : /^(win32|x86)$/i.test(platform) ? 1 : 2);

function nameFor(configuration: string): string {
  const standard = STANDARD_CONFIGURATIONS.find((name) => name.toLowerCase() === configuration.toLowerCase());
  return standard ?? (configuration.replace(/[^\p{L}\p{N} _+-]/gu, '_').replace(/^[ _+-]+/, '') || 'Unnamed');
}

/** A sheet declares none, so its conditions have to tell. */
function pairsIn(root: Element): string[] {
  const elements = descendants(root);
  const declared = elements.flatMap(
    ({ name, attributes }) => (name === 'ProjectConfiguration' && attributes.Include) || [],
  );
  if (declared.length > 0) return declared;
  const tested = elements.flatMap(
    ({ attributes }) => /\$\(Configuration\)[^']*'\s*==\s*'([^'|$]+)/i.exec(attributes.Condition ?? '')?.[1] ?? [],
  );
  return [...STANDARD_CONFIGURATIONS, ...tested].map((name) => `${name}|x64`);
}

/** One platform for each configuration, Release first. `mapping` is the solution's. */
export function chooseConfigurations(root: Element, mapping: Map<string, string>, report: Report): Configuration[] {
  const toConfiguration = ([from, to]: [string, string]) => {
    const [configuration = '', platform = 'x64'] = to.split('|');
    return { name: nameFor(from.split('|')[0] ?? ''), configuration, platform };
  };
  const pairs = pairsIn(root);
  const byPlatform = (entries: [string, string][]) =>
    entries.map(toConfiguration).toSorted((a, b) => rank(a.platform) - rank(b.platform));
  const own = byPlatform(pairs.map((pair) => [pair, pair]));
  const renamed = byPlatform([...mapping].filter(([, to]) => pairs.includes(to))).filter(
    ({ name, configuration }) => name !== nameFor(configuration),
  );
  const chosen = new Map<string, Configuration>();
  for (const one of [...own, ...renamed]) {
    const { name, configuration, platform } = one;
    if (/^emu(debug|release)/i.test(name))
      report.dropped(root, t`The configuration ${name}: the CPU device takes the place of emulation.`);
    else if (!chosen.has(name)) chosen.set(name, one);
    else if (own.includes(one) && chosen.get(name)?.platform !== platform)
      report.dropped(
        root,
        t`The platform ${platform}: each configuration is imported for ${chosen.get(name)?.platform}.`,
      );
    if (chosen.get(name) === one && name !== configuration)
      report.changed(root, t`The configuration ${name} has the settings of ${configuration}.`);
  }
  const all = [...chosen.values()];
  const standard = STANDARD_CONFIGURATIONS.map((name) => {
    const nearest =
      chosen.get(name) ?? all.find((one) => one.name.toLowerCase().includes(name.toLowerCase())) ?? all[0];
    if (nearest && nearest.name !== name)
      report.changed(root, t`The configuration ${name} has the settings of ${nearest.configuration}.`);
    return { configuration: name, platform: 'x64', ...nearest, name };
  });
  return [...standard, ...all.filter(({ name }) => !STANDARD_CONFIGURATIONS.includes(name))];
}
