import { clamp } from './clamp';
import { figure, plural, t } from './i18n';

export { figure };

/** In a terminal, a Chinese character takes two. */
export const columnsOf = (text: string): number => text.replace(/[\u3000-\u9fff\uff01-\uff60]/g, '  ').length;

/** Fills the text out to a number of a terminal's columns. */
export function padded(text: string, columns: number, align: 'left' | 'right' = 'left'): string {
  const room = ' '.repeat(Math.max(0, columns - columnsOf(text)));
  return align === 'left' ? text + room : room + text;
}

/** "48 KiB", "79.6 GiB". */
export function formatBytes(bytes: number): string {
  const power = clamp(Math.floor(Math.log2(bytes) / 10), 0, 3);
  if (power === 0) return t`${plural(bytes, '# byte', '# bytes')}`;
  return `${figure(Math.round((bytes / 1024 ** power) * 10) / 10)} ${['KiB', 'MiB', 'GiB'][power - 1]}`;
}
