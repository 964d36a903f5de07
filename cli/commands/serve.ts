import type { Command } from 'commander';
import { t } from '../../protocol/i18n';
import { cancellable } from '../cancellation';

export function addServeCommand(program: Command): void {
  program
    .command('serve', { hidden: true })
    .description(t`answer the app's requests on stdin and stdout`)
    .action(async () => {
      const { serve } = await import('../../core/engine/server');
      await cancellable((signal) => serve(process.stdin, process.stdout, signal)).finally(() =>
        process.stdin.destroy(),
      );
    });
}
