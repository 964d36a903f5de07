/** MSBuild inherits element by element with `%(...)`, and Warpbench layer by layer. */
import { PROPERTIES, type PropertyKey } from '../../../protocol/properties';
import type { PropertyValue } from '../../../protocol/property-types';
import { defaultValue } from '../../project/resolve';
import type { Assignment } from '../options';
import { sameElement, type Write } from './evaluate';
import { isSet, type Values } from '../sheet-text';

export interface Setting {
  /** Missing for what the import adds by itself. */
  write?: Write;
  assignments: Assignment[];
}

/** Those that no later one discards. */
function surviving(settings: Setting[]): Setting[] {
  return settings.filter(
    ({ write }, index) =>
      !write ||
      !settings.slice(index + 1).some((later) => later.write?.inherits === false && sameElement(later.write, write)),
  );
}

function merged(settings: Setting[]): Map<PropertyKey, PropertyValue> {
  const values = new Map<PropertyKey, PropertyValue>();
  for (const [key, value] of settings.flatMap(({ assignments }) => assignments)) {
    const earlier = values.get(key);
    if (Array.isArray(value)) {
      const items = [...(Array.isArray(earlier) ? earlier : []), ...value];
      values.set(key, isSet(key) ? [...new Set(items)] : items);
    } else values.set(key, typeof value === 'object' ? { ...(earlier as object), ...value } : value);
  }
  return values;
}

/** What a layer must say, on top of the settings that it inherits. */
export function layerValues(inherited: Setting[], own: Setting[], configuration: string): Values {
  const live = surviving([...inherited, ...own]);
  const [before, after, added] = [
    merged(surviving(inherited)),
    merged(live),
    merged(live.filter((one) => own.includes(one))),
  ];
  const values: Values = new Map();
  for (const key of new Set([...before.keys(), ...added.keys()])) {
    const [earlier, value] = [before.get(key), added.get(key)];
    if (PROPERTIES[key].type.kind === 'list') {
      const [was, now] = [(earlier ?? []) as string[], (after.get(key) ?? []) as string[]];
      const items = ((value ?? []) as string[]).filter((item) => !isSet(key) || !was.includes(item));
      if (was.some((item) => !now.includes(item))) values.set(key, { replace: now });
      else if (items.length > 0) values.set(key, items);
    } else if (value !== undefined && value !== (earlier ?? defaultValue(key, configuration))) values.set(key, value);
  }
  return values;
}
