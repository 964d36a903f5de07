import { t } from '../../../protocol/i18n';
import { isPlainArgument, responseFileText } from '../../process/quoting';
import { forwardedWords, splitOptions } from '../../project/compiler-options';
import { UserError } from '../../user-error';

const PREPROCESSOR_OPTIONS = ['-D', '-U', '-isystem', '-include'];
const ARCHITECTURE_OPTIONS = ['-arch', '-gencode', '-code'];

export interface UserFlags {
  /** For the host compiler. They can be handed over safely whatever they hold. */
  host: string[];
  architectures: string[];
  nvcc: string[];
}

/** Sorts a user's nvcc options. Those that reach nvcc's shell may hold nothing that it would act on. */
export function splitUserFlags(flags: string[], property: string): UserFlags {
  const [nvcc, host, architectures]: [string[], string[], string[]] = [[], [], []];
  const plain = (flag: string) => {
    if (/^[\w@+=:.,/[\]-]+$/.test(flag)) return flag;
    throw new UserError('unsafe-flag', t`"${property}": nvcc would pass ${JSON.stringify(flag)} through a shell.`, {
      fix: t`Write one argument per entry, with no spaces, quotes or other shell characters.`,
    });
  };
  for (const { name, value } of splitOptions(flags, [...PREPROCESSOR_OPTIONS, ...ARCHITECTURE_OPTIONS, '-Xcompiler'])) {
    if (PREPROCESSOR_OPTIONS.includes(name)) host.push(name + value);
    else if (ARCHITECTURE_OPTIONS.includes(name)) architectures.push(plain(`${name}=${value}`));
    else if (name) host.push(...forwardedWords(value));
    else if (value !== '') nvcc.push(plain(value));
  }
  return { nvcc, host, architectures };
}

/** Makes nvcc give the host compiler these arguments unchanged, through a response file if a shell would alter any. */
export function forwardToHost(
  flags: string[],
  responseFile: string,
  syntax: 'gcc' | 'msvc',
): { args: string[]; files?: Record<string, string> } {
  if (!flags.every(isPlainArgument)) {
    return { args: [`-Xcompiler=@${responseFile}`], files: { [responseFile]: responseFileText(flags, syntax) } };
  }
  const isOwn = (flag: string) => /^-[DI]./.test(flag);
  const others = flags.filter((flag) => !isOwn(flag));
  // -U must keep its place after the -D that it undoes.
  if (others.some((flag) => flag.startsWith('-U'))) return { args: [`-Xcompiler=${flags.join(',')}`] };
  return { args: [...flags.filter(isOwn), ...(others.length > 0 ? [`-Xcompiler=${others.join(',')}`] : [])] };
}
