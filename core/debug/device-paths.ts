/**
 * The GPU's debug information names files as PTX wrote them, with the escapes left in: each byte beyond ASCII is in
 * octal. ptxas then takes the last backslash in a file's own name for the end of its folder.
 */
import { unescapePath } from '../source/preprocessed';

export function toDevicePath(file: string): string {
  return Buffer.from(file)
    .toString('latin1')
    .replace(/["\\]/g, '\\$&')
    .replace(/[\x80-\xff]/g, (byte) => `\\${byte.charCodeAt(0).toString(8)}`)
    .replace(/\\(?=[^\\/]*$)/, '/');
}

/** A path of host code comes back as it is. */
export function fromDevicePath(name: string): string {
  if (!name.includes('\\')) return name;
  const readings = [name, name.replace(/\/(?=[^/]*$)/, '\\')].map(unescapePath);
  return readings.find((file) => toDevicePath(file) === name) ?? name;
}
