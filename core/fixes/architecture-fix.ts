/** Replaces the architectures that the toolkit lacks, wherever they are written. */
import type { PropertyChange } from '../../protocol/diagnostic';
import { listed, t } from '../../protocol/i18n';
import { listParts } from '../../protocol/property-types';
import { writtenValue } from '../../protocol/sheet-schema';
import { raiseCMakeArchitectures } from '../interop/cmake/architecture-fix';
import { listLayers } from '../project/resolve';
import { changeListIn } from './changes';
import type { Fixer } from './fault';

const ARCHITECTURE = /\b(sm|compute)_(\d+)[af]?\b/g;

export const replaceArchitecture: Fixer = ({ unit }, build) => {
  if (build.isCMakeProject) return raiseCMakeArchitectures(build);
  const known = build.context.toolchain.toolkit?.architectures ?? [];
  const replaced = new Map<string, string>();

  /** PTX for the nearest older target runs on a GPU that the toolkit has never heard of. */
  const supported = (text: string, mayBePtx: boolean) =>
    text.replace(ARCHITECTURE, (name, kind: string, digits: string) => {
      if (known.includes(Number(digits))) return name;
      const older = known.findLast((number) => number < Number(digits));
      const replacement = older && mayBePtx ? `compute_${older}` : `${kind}_${older ?? known[0]}`;
      replaced.set(name, replacement);
      return replacement;
    });

  const changes: PropertyChange[] = [];
  for (const key of ['cuda.architectures', 'cuda.extraFlags'] as const) {
    const isList = key === 'cuda.architectures';
    for (const layer of listLayers(build.configured.layersOf(unit?.source), key)) {
      const { items } = listParts(writtenValue(layer.section, key));
      const after = items.map((item) => supported(item, isList));
      if (after.join() === items.join()) continue;
      // No file can overrule the command line.
      if (!layer.document) return [];
      changes.push(changeListIn(build, layer, key, isList ? [...new Set(after)] : after, unit?.source));
    }
  }
  const title = t`Target ${listed([...new Set(replaced.values())])} instead of ${listed([...replaced.keys()])}`;
  return changes.length > 0 ? [{ title, changes }] : [];
};
