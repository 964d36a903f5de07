import path from 'node:path';
import type { Command } from 'commander';
import { t } from '../../protocol/i18n';
import { IMPORT_SECTIONS, type ImportResult } from '../../protocol/interop';
import { formatAdvice, linkTo, paint, printable, printJson, say } from '../terminal';

interface ImportFlags {
  sdk?: string;
  dryRun?: boolean;
  json?: boolean;
}

function printReport({ diagnostics, files, needsSdk }: ImportResult, isWritten: boolean): void {
  const near = (file: string) => printable(path.relative('.', file));
  for (const [code, title] of Object.entries(IMPORT_SECTIONS).toReversed()) {
    const entries = diagnostics.filter((diagnostic) => diagnostic.code === code);
    if (entries.length > 0) say(paint('bold', title));
    for (const entry of entries) {
      const place = linkTo(entry, near(entry.file) + (entry.line === null ? '' : `:${entry.line}`));
      say(`  ${paint('dim', `${place}:`)} ${printable(entry.message)}${formatAdvice(entry).replaceAll('\n', '\n  ')}`);
    }
  }
  for (const { file, exists } of files)
    say(exists ? t`Kept ${near(file)}` : isWritten ? t`Wrote ${near(file)}` : t`Would write ${near(file)}`);
  if (needsSdk) say(t`If you have the SDK, --sdk DIR sets its macro.`);
}

export function addImportCommand(program: Command): void {
  program
    .command('import')
    .description(t`convert a Visual Studio solution, project or property sheet, and print the new file`)
    .argument('<file>', t`a .sln, .vcxproj, .vcproj or .props file`)
    .option('--sdk <dir>', t`the SDK that the project was copied out of`)
    .option('--dry-run', t`report, and write nothing`)
    .option('--json', t`print the result as JSON`)
    .action(async (file: string, { sdk, dryRun = false, json }: ImportFlags) => {
      const { planImport, writeImport } = await import('../../core/interop/visual-studio/import');
      const plan = await planImport({ file, sdk });
      if (!dryRun) await writeImport(plan);
      if (json) return printJson({ ok: true, ...plan, texts: undefined });
      printReport(plan, !dryRun);
      console.log(plan.output);
    });
}
