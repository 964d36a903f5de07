/** A sample that was copied out of its SDK still says `..\..\common\inc`. A macro takes the place of the dots. */
import path from 'node:path';
import { t } from '../../../protocol/i18n';
import { isInside } from '../../paths';
import type { Report } from './report';
import { findFrom, foldersFrom, relativeTo } from './windows-paths';
import type { Place } from './xml';

interface SdkMacro {
  name: string;
  /** Where the dots lead now. */
  original: string;
  found?: string;
}

/** Where the folder that holds `common` is in NVIDIA's SDKs, from their roots. */
const LAYOUTS = ['.', 'C', '..'];

export class SdkMacros {
  /** By the number of folders that a path goes up. */
  private readonly macros = new Map<number, SdkMacro>();

  constructor(
    private readonly folder: string,
    /** The solution's folder. What is missing inside it was deleted, and not left behind. */
    private readonly home: string,
    /** The SDK's folder, if the user has named it. */
    private readonly given: string | undefined,
    private readonly report: Report,
  ) {}

  get isIncomplete(): boolean {
    return [...this.macros.values()].some(({ found }) => !found);
  }

  /** Each macro's name and folder. */
  get folders(): [string, string][] {
    return [...this.macros.values()].map(({ name, found, original }) => [name, found ?? original]);
  }

  /** For a path that does not exist. Undefined unless a whole folder outside the project is missing. */
  repair(wanted: string, use: 'include' | 'library' | 'source', place: Place): string | undefined {
    const written = relativeTo(this.folder, wanted);
    const parts = written.split('/');
    const levels = parts.findIndex((part) => part !== '..');
    if (levels < 1 || findFrom(this.folder, parts.slice(0, levels + 1).join('/'))) return undefined;
    // A missing library folder is more often one that a build would have made.
    if (use === 'library' && !this.macros.has(levels)) return undefined;
    const tail = parts.slice(levels).join('/');
    const roots = this.given
      ? LAYOUTS.map((layout) => path.resolve(this.given ?? '', layout))
      : foldersFrom(this.folder).slice(0, -2);
    const root = this.macros.get(levels)?.found ?? roots.find((candidate) => findFrom(candidate, tail));
    const found = root && findFrom(root, tail);
    const original = path.resolve(this.folder, ...parts.slice(0, levels));
    if (!found && (use === 'source' || isInside(this.home, original))) return undefined;

    const macro = this.macros.get(levels) ?? {
      name: `SdkDir${this.macros.size > 0 ? this.macros.size + 1 : ''}`,
      original,
    };
    this.macros.set(levels, { ...macro, found: root });
    const repaired = `$(${macro.name})/${found ? relativeTo(root, found) : tail}`;
    if (root) this.report.changed(place, t`${written} is not where the project expects it, and is now ${repaired}.`);
    else {
      const message = t`${written} does not exist: the project seems to have been copied out of an SDK. It is now ${repaired}.`;
      this.report.warn(place, message, t`Set the macro ${macro.name} to the folder that has ${parts[levels]}.`);
    }
    return repaired;
  }

  /** For `#include "../../common/x.h"`: the folder to search, which is where the includer was inside the SDK. */
  repairInclude(written: string, place: Place): string | undefined {
    const from = path.dirname(place.file);
    const repaired = this.repair(path.resolve(from, written), 'include', place);
    const levels = written.split('/').findIndex((part) => part !== '..');
    return repaired && [repaired.split('/')[0], ...from.split(path.sep).slice(-levels)].join('/');
  }
}
