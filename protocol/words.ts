/** "1 error", "1,024 threads". */
export function count(amount: number, noun: string): string {
  return `${figure(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

/** "65,536". The first use of a locale loads its data, which is a good part of a short build. */
export const figure = (value: number): string =>
  Number.isInteger(value) && Math.abs(value) < 1000 ? String(value) : value.toLocaleString('en-US');

/** "48 KiB", "79.6 GiB". */
export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.max(0, Math.floor(Math.log2(bytes) / 10)));
  if (power === 0) return count(bytes, 'byte');
  return `${figure(Math.round((bytes / 1024 ** power) * 10) / 10)} ${['KiB', 'MiB', 'GiB'][power - 1]}`;
}
