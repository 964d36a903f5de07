import path from 'node:path';
import type { Command } from 'commander';
import { createProject, TEMPLATES } from '../../core/project/templates';
import { UserError } from '../../core/user-error';
import { t } from '../../protocol/i18n';
import { printJson } from '../terminal';

function listTemplates(asJson: boolean): void {
  if (asJson) return printJson({ ok: true, templates: TEMPLATES, diagnostics: [] });
  const width = Math.max(...TEMPLATES.map(({ name }) => name.length));
  for (const { name, description } of TEMPLATES) console.log(`${name.padEnd(width)}  ${description}`);
}

export function addNewCommand(program: Command): void {
  program
    .command('new')
    .description(t`create a project and print its folder, or with no arguments list the templates`)
    .argument('[template]', t`such as julia`)
    .argument('[dir]', t`the folder to create`)
    .option('--json', t`print the result as JSON`)
    .action(async (template: string | undefined, given: string | undefined, { json = false }: { json?: boolean }) => {
      if (template === undefined) return listTemplates(json);
      if (given === undefined) throw new UserError('usage', t`Name a folder too: warpbench new ${template} DIR`);
      const folder = path.resolve(given);
      await createProject(template, folder);
      if (json) printJson({ ok: true, folder, diagnostics: [] });
      else console.log(folder);
    });
}
