import path from 'node:path';
import type { Command } from 'commander';
import { CompileFailure, compileDeviceCode, prepareAssembly, unitFor } from '../../core/assembly/device-code';
import { disassemble } from '../../core/assembly/disassemble';
import { chooseRoutines, kernelNames, listingOf } from '../../core/assembly/listing';
import { UserError } from '../../core/user-error';
import type { Listing } from '../../protocol/assembly';
import { listed, plural, t } from '../../protocol/i18n';
import { buildRequest, withBuildOptions, type BuildFlags } from '../build-options';
import { printStep } from '../build-printer';
import { cancellable } from '../cancellation';
import { formatDiagnostic, printable, printJson, say } from '../terminal';

interface DisassembleFlags extends BuildFlags {
  sass?: boolean;
  kernel?: string;
}

/** One for each source and architecture that has the kernel. */
async function listAll(target: string, flags: DisassembleFlags, signal: AbortSignal) {
  const build = await prepareAssembly(buildRequest(target, flags));
  const named = unitFor(path.resolve(target), build.context.units);
  const units = named ? [named] : build.context.units.filter(({ language }) => language === 'cuda');
  const format = flags.sass ? 'sass' : 'ptx';
  const [listings, known] = [[] as (Listing & { file: string; arch: string; format: string })[], new Set<string>()];
  for (const unit of units) {
    const code = await compileDeviceCode(build, unit, { signal, onStart: flags.verbose ? printStep : undefined });
    for (const variant of code.variants) {
      const routines = await disassemble(code, variant, format, signal);
      for (const name of kernelNames(routines)) known.add(name);
      const chosen = chooseRoutines(routines, flags.kernel);
      if (chosen.length > 0) listings.push({ file: unit.source, arch: variant.arch, format, ...listingOf(chosen) });
    }
  }
  if (listings.length > 0) return listings;
  if (known.size === 0) throw new UserError('no-device-code', t`The program has no kernels.`);
  throw new UserError('usage', t`There is no kernel named ${flags.kernel}.`, {
    fix: t`Choose one of: ${listed([...known])}.`,
  });
}

/** A comment names the source line wherever it changes. */
function annotate({ text, origins, originOfLine, addresses }: Listing): string {
  let previous = '';
  const lines = text.split('\n').map((line, at) => {
    const [origin] = origins[originOfLine[at] ?? -1] ?? [];
    const place = origin ? `${path.basename(origin.file)}:${origin.line}` : '';
    const shown = addresses[at] ? `/*${addresses[at]}*/ ${line}` : line;
    const isNew = place !== '' && place !== previous;
    if (place || !line) previous = place;
    return isNew ? `${shown.padEnd(64)} // ${place}` : shown;
  });
  return lines.join('\n');
}

export function addDisassembleCommand(program: Command): void {
  withBuildOptions(program.command('disassemble'), { isLocal: true })
    .description(t`print a program's PTX or SASS, with source lines`)
    .option('--sass', t`machine code instead of PTX; needs nvdisasm`)
    .option('--kernel <name>', t`only this kernel and the functions that it calls`)
    .action(async (target: string, flags: DisassembleFlags) => {
      try {
        const listings = await cancellable((signal) => listAll(target, flags, signal));
        if (flags.json) return printJson({ ok: true, listings, diagnostics: [] });
        for (const listing of listings) {
          const size = t`${plural(listing.instructions, '# instruction', '# instructions')}`;
          const title = `// ${path.basename(listing.file)}, ${listing.arch}: ${size}`;
          console.log(printable(`${title}\n${annotate(listing)}`));
        }
      } catch (error) {
        if (!(error instanceof CompileFailure)) throw error;
        process.exitCode = 1;
        if (flags.json) printJson({ ok: false, listings: [], diagnostics: error.diagnostics });
        else say(error.diagnostics.map(formatDiagnostic).join('\n'));
      }
    });
}
