/** The projects that a project depends on. Only their sheets are read. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { t } from '../../protocol/i18n';
import { configure, type Configured, type ConfigureOptions } from '../project/configured';
import { configurationNames, loadProject, locateProject, type Drafts, type Project } from '../project/project';
import { resolveLinks } from '../toolchain/folders';
import { UserError } from '../user-error';
import { targetName } from './output-names';

export interface Reference {
  name: string;
  project: Project;
  configured: Configured;
  /** What it was configured with, and is to be built with. */
  options: ConfigureOptions;
}

/** Options for the compilers, such as `--arch`, must agree across a link. A name or a list of sources is one project's. */
const isForCompilers = (section: object) => Object.keys(section).every((key) => key === 'cuda' || key === 'host');

/** Direct and indirect ones, each once and after those that it depends on. */
export async function loadReferences(
  root: Project,
  { settings, configuration }: Configured,
  { overrides = [], toolkitRoot, drafts }: ConfigureOptions & { drafts?: Drafts },
): Promise<Reference[]> {
  const loaded = new Map<string, Reference>();

  async function visit(owner: Project, targets: string[], chain: string[]): Promise<void> {
    const fail = (message: string, fix: string) =>
      new UserError('bad-reference', `"references": ${message}`, { file: owner.file, fix });
    for (const target of targets) {
      if (!existsSync(target)) throw fail(t`${target} does not exist.`, t`Name another project's folder or file.`);
      const location = await locateProject(target);
      if (!existsSync(location.file))
        throw fail(t`${target} is not a project.`, t`Give it a ${path.basename(location.file)} with a "kind".`);
      const identity = resolveLinks(location.file);
      if (chain.includes(identity)) {
        const circle = [...chain.slice(chain.indexOf(identity)), identity].map((file) =>
          path.basename(path.dirname(file)),
        );
        throw fail(t`The projects depend on each other: ${circle.join(' -> ')}.`, t`Remove one of these references.`);
      }
      if (loaded.has(identity)) continue;
      const project = await loadProject({ ...location, entry: undefined }, drafts);
      const options = {
        configuration: configurationNames(project).includes(configuration) ? configuration : undefined,
        overrides: overrides.filter(isForCompilers),
      };
      const configured = configure(project, { ...options, toolkitRoot });
      await visit(project, configured.settings.references, [...chain, identity]);
      loaded.set(identity, { name: targetName(project, configured.settings), project, configured, options });
    }
  }

  await visit(root, settings.references, [resolveLinks(root.file)]);
  return [...loaded.values()];
}
