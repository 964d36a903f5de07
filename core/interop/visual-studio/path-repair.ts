/** Makes a project's paths lead somewhere on this machine, and keeps them right on the one it came from. */
import path from 'node:path';
import { t } from '../../../protocol/i18n';
import { toSlashes } from '../../project/macros';
import { SYSTEM_MACRO, type MacroTable } from './macro-table';
import type { Report } from './report';
import type { SdkMacros } from './sdk-macros';
import { findFrom, isWindowsAbsolute, relativeTo, relocate } from './windows-paths';
import type { Place } from './xml';

export type PathUse = 'include' | 'library' | 'source' | 'other';

const INSTALLED_TOOLKIT = /^[a-z]:\/(.*NVIDIA GPU Computing Toolkit\/CUDA\/v[\d.]+|CUDA)(?=\/|$)/i;
const IMPLIED = /^\$\(CudaToolkitDir\)(\/(include|bin|lib(64)?(\/.*)?))?$/i;
const INSTALLED_COMPILER = /^[a-z]:\/.*\/(Microsoft Visual Studio|Windows Kits|Microsoft SDKs)/i;

/** Splits off a leading `$(ProjectDir)` or `$(SheetDir)`. */
export function anchorOf(written: string): { anchor: string; rest: string } | undefined {
  const [, anchor, rest = ''] = /^\$\((ProjectDir|SheetDir)\)\/*(.*)/s.exec(written) ?? [];
  return anchor === undefined ? undefined : { anchor, rest };
}

const tidy = (text: string) =>
  toSlashes(text.replaceAll('"', '').trim())
    .replace(/(?<=.)\/+/g, '/')
    .replace(/(?<=[^:])\/$/, '');
const isRelative = (text: string) => !/^(\/|\$\((?!Configuration))/.test(text) && !isWindowsAbsolute(text);

export class PathRepair {
  constructor(
    private readonly macros: MacroTable,
    private readonly sdk: SdkMacros,
    private readonly report: Report,
  ) {}

  /** A path that is absolute or starts with a macro. Undefined if it is better left out. */
  repair(expanded: string, use: PathUse, place: Place): string | undefined {
    const { macros, report } = this;
    const [written, flat] = [tidy(expanded), tidy(macros.flatten(expanded))];
    const toolkit = flat.replace(INSTALLED_TOOLKIT, '$(CudaToolkitDir)');
    const shown = written.replace('$(SheetDir)', '$(ProjectDir)');
    if (flat === '') return undefined;
    if (IMPLIED.test(toolkit) || SYSTEM_MACRO.test(flat) || INSTALLED_COMPILER.test(flat)) {
      report.list(place, 'import-dropped', t`Folders that the compiler and toolkit in use bring`, shown);
      return undefined;
    }
    if (toolkit !== flat) {
      report.changed(place, t`${shown} is now ${toolkit}.`);
      return toolkit;
    }
    if (isWindowsAbsolute(flat)) return this.repairAbsolute(written, flat, place);
    const prefix = isRelative(flat) ? '$(ProjectDir)/' : '';
    const { anchor, rest } = anchorOf(prefix + flat) ?? {};
    if (rest === undefined || rest.includes('$(')) return prefix + written;

    const wanted = path.resolve(macros.folder, rest);
    const found = findFrom(macros.folder, rest);
    if (!found) return this.repairMissing(wanted, use, place) ?? (use === 'source' ? undefined : prefix + written);
    if (found === wanted && written !== flat) return prefix + written;
    const spelling = relativeTo(macros.folder, found);
    if (found !== wanted && !place.file.endsWith('.filters'))
      report.changed(place, t`${shown} is spelled ${spelling} on disk.`);
    return `$(${anchor})/${spelling}`;
  }

  private repairAbsolute(written: string, flat: string, place: Place): string {
    const found = findFrom(this.macros.folder, flat) ? undefined : relocate(this.macros.folder, flat);
    if (found) {
      this.report.changed(
        place,
        t`${flat} is now ${relativeTo(this.macros.folder, found)}, from the project's folder.`,
      );
      return this.macros.fixedPath(found);
    }
    if (!findFrom(this.macros.folder, flat))
      this.report.warn(place, t`${flat} is not on this machine. It is kept for the one that has it.`);
    return written;
  }

  private repairMissing(wanted: string, use: PathUse, place: Place): string | undefined {
    const repaired = use === 'other' ? undefined : this.sdk.repair(wanted, use, place);
    if (repaired || use === 'library' || use === 'other') return repaired;
    const name = relativeTo(this.macros.folder, wanted);
    this.report.warn(
      place,
      use === 'source' ? t`${name} does not exist, so it is left out.` : t`The folder ${name} does not exist.`,
    );
    return undefined;
  }
}
