import path from 'node:path';
import { DEFAULT_CONFIGURATION } from '../../protocol/build';
import { listed, t } from '../../protocol/i18n';
import type { Launch } from '../../protocol/launch';
import type { Settings } from '../../protocol/properties';
import { writtenValue, type Section } from '../../protocol/sheet-schema';
import { UserError } from '../user-error';
import { layersFor, type Layer } from './layers';
import { configurationNames, type Project } from './project';
import { resolveLaunches, resolveSettings } from './resolve';

/** A project in one configuration. */
export interface Configured {
  configuration: string;
  settings: Settings;
  /** The macros that Warpbench defines. */
  builtIns: Record<string, string>;
  launches: Map<string, Launch>;
  layersOf(source?: string): Layer[];
  settingsOf(source: string): Settings;
}

export interface ConfigureOptions {
  configuration?: string;
  overrides?: Section[];
  toolkitRoot?: string;
}

export function configure(project: Project, options: ConfigureOptions): Configured {
  const { configuration: wanted = DEFAULT_CONFIGURATION, overrides, toolkitRoot = '' } = options;
  const names = configurationNames(project);
  const configuration =
    names.find((name) => name === wanted) ?? names.find((name) => name.toLowerCase() === wanted.toLowerCase());
  if (configuration === undefined) {
    throw new UserError('usage', t`There is no configuration "${wanted}". Choose from: ${listed(names)}.`);
  }
  const layersOf = (source?: string) => layersFor(project, { configuration, source, overrides });
  const layers = layersOf();
  const name = layers
    .map(({ section }) => writtenValue(section, 'name'))
    .findLast((value) => typeof value === 'string');
  const builtIns = {
    ProjectDir: project.folder,
    ProjectName: name || path.basename(project.folder),
    Configuration: configuration,
    CudaToolkitDir: toolkitRoot,
  };
  const resolve = (chosen: Layer[]) =>
    resolveSettings(chosen, { configuration, builtIns, environment: { ...process.env } });
  const settings = resolve(layers);
  const hasOwnValues = ({ keyPath, section }: Layer) => keyPath[0] === 'files' && Object.keys(section).length > 0;
  return {
    configuration,
    settings,
    builtIns,
    launches: resolveLaunches(layers),
    layersOf,
    settingsOf(source) {
      const own = layersOf(source);
      return own.some(hasOwnValues) ? resolve(own) : settings;
    },
  };
}
