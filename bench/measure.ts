import { availableParallelism, cpus, loadavg } from 'node:os';

export function quantile(values: number[], fraction: number): number {
  return values.toSorted((a, b) => a - b)[Math.round(fraction * (values.length - 1))] ?? NaN;
}

export const median = (values: number[]): number => quantile(values, 0.5);

export const describeMachine = (): string => `${cpus()[0]?.model}, ${availableParallelism()} threads`;

export const describeLoad = (): string => `${describeMachine()}, load average ${loadavg()[0]?.toFixed(1)}`;

export type Row = Record<string, string | number>;

const cell = (value: string | number = '') =>
  typeof value === 'string' ? value : value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 1 : 0 });

/** Prints Markdown, as docs/benchmarks.md has it. */
export function printTable(rows: Row[]): void {
  const headings = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const body = rows.map((row) => headings.map((heading) => cell(row[heading])));
  const widths = headings.map((heading, at) =>
    Math.max(heading.length, ...body.map((cells) => cells[at]?.length ?? 0)),
  );
  for (const cells of [headings, widths.map((width) => '-'.repeat(width)), ...body]) {
    console.log(`| ${cells.map((text, at) => text.padEnd(widths[at] ?? 0)).join(' | ')} |`);
  }
}
