import path from 'node:path';
import { t } from '../../../protocol/i18n';
import { LAUNCH_HEADER, launchHeader } from '../../build/launch-header';
import { readProject, type BuildRequest } from '../../build/prepare';
import { withAdditions } from '../../libraries/additions';
import { writeGenerated } from '../../libraries/generated-file';
import { identifierOf, targetName } from '../../libraries/output-names';
import { resolvePackages } from '../../libraries/packages';
import { installedPath } from '../../paths';
import { selectSources } from '../../project/sources';
import { SourceIndex } from '../../source/source-index';
import { UserError } from '../../user-error';
import { buildScript, scriptName } from './build-script';
import { findMatlabs } from './hosts';
import { findReleaseTools } from './release-tools';

/** Writes the function that builds the project from inside MATLAB, which need not be installed here. Gives its path. */
export async function exportBuildScript(request: BuildRequest): Promise<string> {
  const { project, configured: written, toolchain } = await readProject(request);
  if (written.settings.references.length > 0) {
    throw new UserError('bad-reference', t`A build script cannot build other projects.`, {
      file: project.file,
      fix: t`List their files under "sources", or the libraries that they make under "link.libraries".`,
    });
  }
  const packages = await resolvePackages({ ...toolchain, settings: written.settings, projectFile: project.file });
  const configured = withAdditions(written, packages);
  const { settings, launches } = configured;
  const index = new SourceIndex();
  const sources = await selectSources({ project, settings, settingsOf: (file) => configured.settingsOf(file), index });
  const texts = await Promise.all(sources.files.map((file) => index.read(file)));
  const usesHelpers = texts.some(({ outline }) => outline.includes.some(({ name }) => name.startsWith('warpbench')));
  const name = identifierOf(targetName(project, settings, project.entry));
  const release = settings['mex.release'] || findMatlabs(toolchain.environment)[0]?.release;
  const script = buildScript({
    name,
    folder: project.folder,
    settings: {
      ...settings,
      includeDirs: [...settings.includeDirs, ...(usesHelpers ? [installedPath('native-kernels', 'include')] : [])],
    },
    sources: sources.files,
    isRelocatable: sources.needsRelocatable || settings['cuda.relocatable'],
    headers: launches.size > 0 ? { [LAUNCH_HEADER]: launchHeader(launches) } : {},
    tools: release ? await findReleaseTools(release, project.folder) : undefined,
  });
  const file = path.join(project.folder, `${scriptName(name)}.m`);
  await writeGenerated(file, script, (line) => `% ${line}`);
  return file;
}
