import { setImmediate } from 'node:timers/promises';

/** Keeps the first of the items that are the same as JSON. */
export function withoutRepeats<Item>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

const BATCH_ITEMS = 64;

/** Like `Promise.all` over `map`, but other work gets a turn between batches, and only a batch's files are open. */
export async function mapInBatches<Item, Result>(
  items: Item[],
  convert: (item: Item) => Result | Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += BATCH_ITEMS) {
    if (start > 0) await setImmediate();
    results.push(...(await Promise.all(items.slice(start, start + BATCH_ITEMS).map(async (item) => convert(item)))));
  }
  return results;
}

export async function filterInBatches<Item>(items: Item[], keeps: (item: Item) => unknown): Promise<Item[]> {
  const verdicts = await mapInBatches(items, keeps);
  return items.filter((_, at) => verdicts[at]);
}
