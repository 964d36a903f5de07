/** What there is to export: each project's files and settings, in every configuration. */
import { t } from '../../../protocol/i18n';
import type { Launch } from '../../../protocol/launch';
import type { Settings } from '../../../protocol/properties';
import { writtenValue } from '../../../protocol/sheet-schema';
import { languageOf, type BuildRequest } from '../../build/prepare';
import type { Language } from '../../build/step';
import { targetName } from '../../libraries/output-names';
import { configure, type Configured } from '../../project/configured';
import { configurationNames, locateProject, type Project } from '../../project/project';
import { selectSources } from '../../project/sources';
import { SourceIndex } from '../../source/source-index';
import { UserError } from '../../user-error';

export interface ExportedUnit {
  source: string;
  language: Language;
  /** For the configurations that build it. */
  settings: Map<string, Settings>;
}

export interface ExportedTarget {
  name: string;
  project: Project;
  /** In the default configuration. */
  configured: Configured;
  settings: Map<string, Settings>;
  units: ExportedUnit[];
  launches: Map<string, Map<string, Launch>>;
  /** The project files that it refers to. */
  references: string[];
}

export async function describeTarget(
  project: Project,
  configurations: string[],
  { overrides, preferred, toolkitRoot }: Pick<BuildRequest, 'overrides' | 'preferred'> & { toolkitRoot?: string },
): Promise<ExportedTarget> {
  const index = new SourceIndex();
  const inConfiguration = (name: string | undefined) => {
    const configuration = configurationNames(project).find((own) => own === name);
    return configure(project, { configuration, overrides, toolkitRoot });
  };
  const main = inConfiguration(undefined);
  if (main.settings.kind === 'mex') {
    const fix = t`Build it with Warpbench, or from inside MATLAB.`;
    throw new UserError('not-exportable', t`A MEX file cannot be exported to CMake.`, { file: project.file, fix });
  }
  const units = new Map<string, ExportedUnit>();
  const target: ExportedTarget = {
    name: '',
    project,
    configured: main,
    settings: new Map(),
    units: [],
    launches: new Map(),
    references: [],
  };
  for (const name of configurations) {
    const configured = inConfiguration(name);
    const { settings, launches } = configured;
    const settingsOf = (file: string) => configured.settingsOf(file);
    const sources = await selectSources({ project, settings, settingsOf, index, preferred });
    target.name ||= targetName(
      project,
      settings,
      settings.kind === 'executable' || project.entry ? sources.main : undefined,
    );
    target.settings.set(name, settings);
    target.launches.set(name, launches);
    for (const source of sources.files) {
      const own = settingsOf(source);
      const isChosen = configured
        .layersOf(source)
        .some(({ section }) => writtenValue(section, 'cuda.relocatable') !== undefined);
      const unit = units.get(source) ?? { source, language: languageOf(source, own), settings: new Map() };
      unit.settings.set(name, sources.needsRelocatable && !isChosen ? { ...own, 'cuda.relocatable': true } : own);
      units.set(source, unit);
    }
  }
  const references = await Promise.all(main.settings.references.map(locateProject));
  return { ...target, units: [...units.values()], references: references.map(({ file }) => file) };
}
