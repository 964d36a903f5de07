import { t } from '../../protocol/i18n';

/** Sheets written on Windows must work elsewhere, so in a path a backslash is always a separator. */
export function toSlashes(written: string): string {
  return written.replaceAll('\\', '/');
}

/** Text that `expandMacros` gives back as it is. */
export const escapeMacros = (text: string): string => text.replaceAll('$(', '$$$$(');

/** Replaces each `$(Name)`, once: what a macro yields is not scanned again. `$$(` is a literal `$(`. */
export function expandMacros(
  text: string,
  lookUp: (name: string) => string | undefined,
  fail: (message: string) => Error,
): string {
  return text.replace(/\$\$\(|\$\(([A-Za-z_]\w*)\)/g, (_match, name: string | undefined) => {
    if (name === undefined) return '$(';
    const value = lookUp(name);
    if (value === undefined)
      throw fail(t`$(${name}) is not defined. Add it to "macros", or write $$( for a literal $(`);
    return value;
  });
}
