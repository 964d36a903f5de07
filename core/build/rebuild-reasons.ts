/** Words for why a step runs again. */
import path from 'node:path';
import { listed, t } from '../../protocol/i18n';
import type { Step } from './step';
import { stepTitle } from './step-title';

const MAX_NAMED = 3;

function listOf(items: string[]): string {
  const names = [...new Set(items)];
  const others = names.length - MAX_NAMED;
  const named = listed(names.slice(0, MAX_NAMED));
  return others > 0 ? t`${named} and ${others} more` : named;
}

export function describeChangedOptions(before: string[], after: string[]): string {
  const onlyIn = (own: string[], other: string[]) => {
    const others = new Set(other);
    return listOf(own.filter((option) => !others.has(option)));
  };
  const [added, removed] = [onlyIn(after, before), onlyIn(before, after)];
  if (added && removed) return t`options changed: added ${added}; removed ${removed}`;
  if (added) return t`options changed: added ${added}`;
  return removed ? t`options changed: removed ${removed}` : t`options changed`;
}

/** A staged copy has its original's name, and a hash. */
const originalName = (file: string) =>
  file.startsWith('staged/') ? path.basename(file).replace(/-[\da-f]{10}(?=(\.\w+)?$)/, '') : path.basename(file);

export function describeChangedFiles(files: string[], { output, after, unit }: Step): string {
  const inputs = files.filter((file) => file !== output);
  if (inputs.length === 0) return t`its output was changed or deleted`;
  const nameOf = (file: string) =>
    file === unit?.staged
      ? path.basename(unit.source)
      : stepTitle(after.find((step) => step.output === file)?.label ?? originalName(file));
  return t`${listOf(inputs.map(nameOf))} changed`;
}
