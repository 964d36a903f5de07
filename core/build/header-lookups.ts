/** A compiler lists the headers that it read, but not those that it looked for in vain, which may appear later. */
import path from 'node:path';
import type { Settings } from '../../protocol/properties';
import type { Environment } from '../process/run-tool';
import { isInside } from '../paths';
import type { Source, SourceIndex } from '../source/source-index';
import { foldersIn } from '../toolchain/environment';

const FOLDER_OPTION = /^(?:[-/]I|[-/]external:I|-isystem|-iquote|-idirafter|--system-include)=?(.*)$/;
/** Those whose headers are the user's own, and not a system's. */
const OWN_FOLDER_OPTION = /^(?:[-/]I|-iquote)=?(.*)$/;
const FORWARDING = /^(?:-Xcompiler=|--compiler-options=|-Wp,|-Xpreprocessor$)/;
const FOLDER_VARIABLES = ['CPATH', 'CPLUS_INCLUDE_PATH', 'C_INCLUDE_PATH'];
const HEADER_AS_VALUE = /=["<](.+)[">]$/;

const within = (folders: string[], names: string[]) =>
  folders.flatMap((folder) => names.map((name) => path.resolve(folder, name)));

/** The folders that extra flags have the compiler search. The include graph does not. */
export function foldersInFlags(settings: Settings, option = FOLDER_OPTION): string[] {
  const written = [...settings['host.extraFlags'], ...settings['host.msvcFlags'], ...settings['cuda.extraFlags']];
  const flags = written.flatMap((flag, index) => {
    const isForwarded = FORWARDING.test(flag) || /^(-Xcompiler|--compiler-options)$/.test(written[index - 1] ?? '');
    return isForwarded ? (flag.replace(FORWARDING, '').match(/[^\s,"]+/g) ?? []) : flag;
  });
  return flags.flatMap((flag, index) => {
    const joined = option.exec(flag)?.[1];
    return joined === undefined ? [] : joined || (flags[index + 1] ?? []);
  });
}

/** The names that `#include MACRO` or `__has_include` may be asking for. */
export const mentionedHeaders = (sources: Source[], settings: Settings): string[] => [
  ...sources.flatMap(({ outline }) => outline.mentionedHeaders),
  ...settings.defines.flatMap((define) => HEADER_AS_VALUE.exec(define)?.[1] ?? []),
];

/** Where the compiler may look for a header, other than where the include graph has looked. */
function furtherLookups(sources: Source[], settings: Settings, environment: Environment): string[] {
  const further = [...foldersInFlags(settings), ...FOLDER_VARIABLES.flatMap((name) => foldersIn(environment, name))];
  const included = sources.flatMap(({ outline }) => outline.includes.map(({ name }) => name));
  const computing = sources.filter(({ outline }) => outline.hasComputedInclude).map(({ file }) => path.dirname(file));
  const mentioned = mentionedHeaders(sources, settings);
  const computed = computing.length > 0 ? within([...computing, ...settings.includeDirs, ...further], mentioned) : [];
  return [...new Set([...within(further, included), ...computed])];
}

/** The headers that exist in those places, and in the places where the user's own among them lead in turn. */
export async function furtherHeaders(
  sources: Source[],
  settings: Settings,
  environment: Environment,
  index: SourceIndex,
): Promise<string[]> {
  const found = new Set(furtherLookups(sources, settings, environment).filter((file) => index.has(file)));
  const own = foldersInFlags(settings, OWN_FOLDER_OPTION);
  if (own.length === 0) return [...found];
  for (const file of found) {
    if (![...own, ...settings.includeDirs].some((folder) => isInside(folder, file))) continue;
    const header = await index.read(file, settings.sourceEncoding);
    const included = header.outline.includes.map(({ name }) => name);
    const nearby = within([path.dirname(file), ...settings.includeDirs], included);
    for (const next of [...nearby, ...furtherLookups([header], settings, environment)])
      if (index.has(next)) found.add(next);
  }
  return [...found];
}
