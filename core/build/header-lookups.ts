/** A compiler lists the headers that it read, but not those that it looked for in vain, which may appear later. */
import path from 'node:path';
import type { Settings } from '../../protocol/properties';
import type { Environment } from '../process/run-tool';
import type { Source } from '../source/source-index';
import { foldersIn } from '../toolchain/environment';

const FOLDER_OPTION = /^(?:[-/]I|[-/]external:I|-isystem|-iquote|-idirafter|--system-include)=?(.*)$/;
const FORWARDING = /^(?:-Xcompiler=|--compiler-options=|-Wp,|-Xpreprocessor$)/;
const FOLDER_VARIABLES = ['CPATH', 'CPLUS_INCLUDE_PATH', 'C_INCLUDE_PATH'];
const HEADER_AS_VALUE = /=["<](.+)[">]$/;

/** Those that the compiler searches and the include graph does not. */
function furtherFolders(settings: Settings, environment: Environment): string[] {
  const written = [...settings['host.extraFlags'], ...settings['host.msvcFlags'], ...settings['cuda.extraFlags']];
  const flags = written.flatMap((flag, index) => {
    const isForwarded = FORWARDING.test(flag) || /^(-Xcompiler|--compiler-options)$/.test(written[index - 1] ?? '');
    return isForwarded ? (flag.replace(FORWARDING, '').match(/[^\s,"]+/g) ?? []) : flag;
  });
  const given = flags.flatMap((flag, index) => {
    const joined = FOLDER_OPTION.exec(flag)?.[1];
    return joined === undefined ? [] : joined || (flags[index + 1] ?? []);
  });
  return [...given, ...FOLDER_VARIABLES.flatMap((name) => foldersIn(environment, name))];
}

/** Where the compiler may look for a header, other than where the include graph has looked. */
export function furtherLookups(sources: Source[], settings: Settings, environment: Environment): string[] {
  const further = furtherFolders(settings, environment);
  const within = (folders: string[], names: string[]) =>
    folders.flatMap((folder) => names.map((name) => path.resolve(folder, name)));
  const included = sources.flatMap(({ outline }) => outline.includes.map(({ name }) => name));
  const computing = sources.filter(({ outline }) => outline.hasComputedInclude).map(({ file }) => path.dirname(file));
  const mentioned = [
    ...sources.flatMap(({ outline }) => outline.mentionedHeaders),
    ...settings.defines.flatMap((define) => HEADER_AS_VALUE.exec(define)?.[1] ?? []),
  ];
  const computed = computing.length > 0 ? within([...computing, ...settings.includeDirs, ...further], mentioned) : [];
  return [...new Set([...within(further, included), ...computed])];
}
