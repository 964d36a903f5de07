/**
 * The GPU's debug information names files as PTX wrote them, with the escapes left in: each byte beyond ASCII is in
 * octal. ptxas then takes the last backslash in a file's own name for the end of its folder.
 */

export function toDevicePath(file: string): string {
  return Buffer.from(file)
    .toString('latin1')
    .replace(/["\\]/g, '\\$&')
    .replace(/[\x80-\xff]/g, (byte) => `\\${byte.charCodeAt(0).toString(8)}`)
    .replace(/\\(?=[^\\/]*$)/, '/');
}

function unescape(name: string): string {
  const bytes = name.replace(/\\([23][0-7]{2}|["\\])/g, (_, escaped: string) =>
    escaped.length === 1 ? escaped : String.fromCharCode(parseInt(escaped, 8)),
  );
  return Buffer.from(bytes, 'latin1').toString();
}

/** A path of host code comes back as it is. */
export function fromDevicePath(name: string): string {
  if (!name.includes('\\')) return name;
  const readings = [name, name.replace(/\/(?=[^/]*$)/, '\\')].map(unescape);
  return readings.find((file) => toDevicePath(file) === name) ?? name;
}
