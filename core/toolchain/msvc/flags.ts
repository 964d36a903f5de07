/** What cl and link need beyond the flags of single properties. */
import { t } from '../../../protocol/i18n';
import type { Settings } from '../../../protocol/properties';
import { UserError } from '../../user-error';
import type { Toolchain } from '../toolchain';
import { isClangCl } from '../host-compiler';
import { compareVersions } from '../versions';

/** From here on, Thrust, CUB and libcu++ refuse MSVC's traditional preprocessor. */
const NEEDS_CONFORMING_PREPROCESSOR = '13.2';

/** cl takes options after a dash as well as a slash. */
const find = (flags: string[], name: string) => flags.filter((flag) => new RegExp(`^[-/]${name}`).test(flag));

/** The compiler reads UTF-8 copies whatever the originals are, so these would misdescribe what it is given. */
export const isSourceCharset = (flag: string): boolean => /^[-/](utf-8$|source-charset:)/.test(flag);

/** Objects with different C runtimes fail to link, or link and then free each other's memory. */
function requireOneRuntime(userFlags: string[], { 'host.runtime': runtime }: Settings): void {
  const other = find(userFlags, 'M[DT]d?$').find((flag) => flag.slice(1) !== runtime);
  if (!other) return;
  throw new UserError(
    'runtime-mismatch',
    t`The option ${other} asks for another C runtime than the project's /${runtime}.`,
    {
      fix: t`Remove it and set "host.runtime" to ${other.slice(1)}, which serves every file.`,
    },
  );
}

/** `userFlags` are all that the user gives the host compiler, directly or through nvcc. */
export function baseCompileFlags({ host, toolkit }: Toolchain, settings: Settings, userFlags: string[]): string[] {
  requireOneRuntime(userFlags, settings);
  const isNeeded = toolkit && compareVersions(toolkit.version, NEEDS_CONFORMING_PREPROCESSOR) >= 0;
  const conforms = isNeeded && !isClangCl(host) && find(userFlags, 'Zc:preprocessor').length === 0;
  return [
    '/nologo',
    '/EHsc',
    // cl refuses /utf-8 together with a character set for string literals.
    find(userFlags, 'execution-charset:').length > 0 ? '/source-charset:utf-8' : '/utf-8',
    ...(conforms ? ['/Zc:preprocessor'] : []),
  ];
}

export function baseLinkFlags(output: string, settings: Settings, libraries: string[]): string[] {
  // NVIDIA's static runtime names the static C runtime as a default library, and works with any.
  const hasSecondRuntime = libraries.includes('cudart_static.lib') && settings['host.runtime'] !== 'MT';
  // /DEBUG would otherwise make the program incremental: padded, slower, and with a .ilk file beside it.
  return ['/NOLOGO', '/INCREMENTAL:NO', `/OUT:${output}`, ...(hasSecondRuntime ? ['/NODEFAULTLIB:libcmt.lib'] : [])];
}

/** The linker beside the compiler, since the first link.exe on PATH is often Git's or Cygwin's. */
export function linkerOf(compiler: string): string {
  return compiler.replace(/(clang-)?cl(?=(-\d+)?(\.exe)?$)/i, (_, clang) => (clang ? 'lld-link' : 'link'));
}
