import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { UserError } from '../../core/user-error';
import { t } from '../../protocol/i18n';

export function addOpenCommand(program: Command): void {
  program
    .command('open', { isDefault: true })
    .description(t`open the app (the default command)`)
    .argument('[path]', t`a source file, a folder or a project file`)
    .action(async (target: string | undefined) => {
      if (target !== undefined && !existsSync(target)) {
        throw new UserError('usage', t`"${target}" is neither a command nor a path that exists.`, {
          fix: t`See warpbench --help.`,
        });
      }
      const { startApp } = await import('../app/start-app');
      await startApp(target === undefined ? [] : [path.resolve(target)]);
    });
}
