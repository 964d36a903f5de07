/**
 * MSBuild's properties, expanded only as far as the result stays portable. These are left as `$(Name)`: user macros,
 * `Configuration`, `CudaToolkitDir`, environment variables, and two names for the project's folder. `ProjectDir` moves
 * with whichever project uses a sheet; `SheetDir` starts a path that does not, such as the solution's.
 */
import path from 'node:path';
import { t } from '../../../protocol/i18n';
import { endOfParentheses } from './conditions';
import type { Report } from './report';
import { findFrom, foldersFrom, relativeTo } from './windows-paths';
import { invalidProject, type Place } from './xml';

const MAX_VALUE_CHARACTERS = 100_000;
const MAX_NESTING = 32;
const MACRO = /\$\(([A-Za-z_]\w*)\)/g;

/** Places in Visual Studio and the Windows SDK, which the compiler knows by itself. */
export const SYSTEM_MACRO =
  /\$\((VC\w*(Dir|Path)\d*|VS\w*Dir|VC_\w+|Windows_?SDK\w*|Framework\w*|NETFXKitsDir|UniversalCRT\w+|UCRT\w+|UserRootDir|MSBuild(Extensions|Tools|Bin)Path\d*|(External)?IncludePath|LibraryPath|CoreLibraryDependencies)\)/i;

const TOOLKIT_MACRO = /^(?:CudaToolkit(Bin|Include|Lib)?Dir|CUDA_(?:(BIN|INC|LIB)_)?PATH(?:_V\w+)?|CUDA_HOME)$/i;

const withSlash = (text: string) => (text === '' || /[\\/]$/.test(text) ? text : `${text}/`);
const combine = (...parts: string[]) => parts.reduce((whole, part) => withSlash(whole) + part, '');

type Method = (...args: string[]) => string | boolean;

/** The property functions that projects use, by lower-case name. A method's first argument is its text. */
const FUNCTIONS = new Map<string, Method>(
  Object.entries({
    tolower: (text) => text.toLowerCase(),
    toupper: (text) => text.toUpperCase(),
    trim: (text) => text.trim(),
    trimend: (text, last = ' ') => (text.endsWith(last) ? text.slice(0, text.length - last.length) : text),
    replace: (text, from = '', to = '') => text.split(from).join(to),
    contains: (text, part = '') => text.includes(part),
    startswith: (text, part = '') => text.startsWith(part),
    endswith: (text, part = '') => text.endsWith(part),
    copy: (text = '') => text,
    isnullorempty: (text = '') => text === '',
    valueordefault: (text = '', otherwise = '') => text || otherwise,
    ensuretrailingslash: (text = '') => withSlash(text),
    getenvironmentvariable: (name = '') => `$(${name})`,
    getfullpath: combine,
    combine,
    normalizepath: combine,
    normalizedirectory: (...parts) => withSlash(combine(...parts)),
  } satisfies Record<string, Method>),
);

export class MacroTable {
  /** In lower case. */
  readonly used = new Set<string>();
  private readonly values = new Map<string, string>();
  /** From lower case to the declared spelling. */
  private readonly userNames = new Map<string, string>();
  private readonly environment = new Map(Object.entries(process.env).map(([name, text]) => [name.toLowerCase(), text]));

  constructor(
    readonly folder: string,
    private readonly configuration: string,
    private readonly report: Report,
  ) {}

  set(name: string, value: string): void {
    this.values.set(name.toLowerCase(), value);
  }

  /** Returns what to write under `macros`. A list cannot stay a macro, since each item is an entry of its own. */
  setUserMacro(name: string, expanded: string): string | undefined {
    const key = name.toLowerCase();
    const value = this.flatten(expanded).toLowerCase().includes(`$(${key})`) ? '' : expanded;
    const stored = this.values.has(key) ? this.flatten(value) : value;
    this.set(name, stored);
    this.userNames.delete(key);
    if (stored.includes(';') || !/^[A-Za-z_]\w*$/.test(name) || TOOLKIT_MACRO.test(name)) return undefined;
    this.userNames.set(key, name);
    return stored;
  }

  /** A place that is the same for every project. */
  fixedPath(file: string): string {
    return `$(SheetDir)/${relativeTo(this.folder, file)}`;
  }

  expand(text: string, place: Place, depth = 0): string {
    if (depth > MAX_NESTING) throw invalidProject(place, t`Macros are nested too deeply.`);
    let [result, from, length] = ['', 0, 0];
    for (let at = text.indexOf('$('); at >= 0; at = text.indexOf('$(', from)) {
      const end = endOfParentheses(text, at + 1);
      if (end < 0) break;
      const part = text.slice(from, at) + this.evaluate(text.slice(at + 2, end - 1).trim(), place, depth + 1);
      result += part;
      length += this.flatten(part).length;
      from = end;
      if (length > MAX_VALUE_CHARACTERS)
        throw invalidProject(place, t`A value grows beyond ${MAX_VALUE_CHARACTERS} characters.`);
    }
    return result + text.slice(from);
  }

  /** Expanded text with no user macro left in it. */
  flatten(text: string): string {
    return text.replace(MACRO, (macro, name: string) =>
      this.userNames.has(name.toLowerCase()) ? this.flatten(this.values.get(name.toLowerCase()) ?? '') : macro,
    );
  }

  /** What expanded text is on this machine. Never written out. */
  concrete(text: string): string {
    return this.flatten(text).replace(MACRO, (macro, name: string) => {
      if (name === 'ProjectDir' || name === 'SheetDir') return this.folder;
      if (name === 'Configuration') return this.configuration;
      if (name === 'CudaToolkitDir' || SYSTEM_MACRO.test(macro)) return macro;
      return this.environment.get(name.toLowerCase()) ?? '';
    });
  }

  private lookUp(name: string, place: Place): string {
    const key = name.toLowerCase();
    this.used.add(key);
    const toolkit = TOOLKIT_MACRO.exec(name);
    if (toolkit) {
      const part = (toolkit[1] ?? toolkit[2] ?? '').toLowerCase();
      return `$(CudaToolkitDir)/${part === 'inc' ? 'include' : part}`;
    }
    if (key === 'msbuildthisfiledirectory') return `${this.fixedPath(path.dirname(place.file))}/`;
    if (key === 'msbuildthisfilefullpath') return this.fixedPath(place.file);
    if (key === 'msbuildthisfile') return path.basename(place.file);
    if (key === 'msbuildthisfilename') return path.parse(place.file).name;
    return this.userNames.has(key) ? `$(${this.userNames.get(key)})` : (this.values.get(key) ?? `$(${name})`);
  }

  private findAbove(name: string, start: string): string | undefined {
    const from = findFrom(this.folder, this.concrete(start));
    return from && foldersFrom(from).flatMap((folder) => findFrom(folder, name) ?? [])[0];
  }

  private call(name: string, args: string[], place: Place): string | undefined {
    const [first = '', second] = args;
    if (name === 'getpathoffileabove') {
      const found = this.findAbove(first, second ?? this.fixedPath(path.dirname(place.file)));
      return found ? this.fixedPath(found) : '';
    }
    if (name !== 'getdirectorynameoffileabove') return FUNCTIONS.get(name)?.(...args).toString();
    const found = this.findAbove(second ?? '', first);
    return found ? this.fixedPath(path.dirname(found)) : '';
  }

  /** `Name`, `Name.Method(...)` or `[Type]::Function(...)`, and further methods after those. */
  private evaluate(body: string, place: Place, depth: number): string {
    const [name] = /^[A-Za-z_][\w-]*/.exec(body) ?? [];
    let value = name === undefined ? undefined : this.lookUp(name, place);
    let rest = body.slice(name?.length);
    while (rest !== '') {
      const [head = '', method = ''] = /^(?:\.|\[[\w.]+\]::)(\w+)\s*(?=\()/.exec(rest) ?? [];
      const end = head ? endOfParentheses(rest, head.length) : -1;
      const written = rest.slice(head.length + 1, Math.max(end - 1, 0)).match(/(?:'[^']*'|"[^"]*"|`[^`]*`|[^,])+/g);
      const args = (written ?? []).map((one) =>
        this.expand(one.trim().replace(/^(['"`])(.*)\1$/s, '$2'), place, depth),
      );
      const subject = value?.replaceAll('$(Configuration)', this.configuration);
      value = this.call(method.toLowerCase(), subject === undefined ? args : [this.flatten(subject), ...args], place);
      if (value === undefined || end < 0) {
        this.report.dropped(place, t`$(${body}) cannot be evaluated outside Visual Studio, so it is empty.`);
        return '';
      }
      rest = rest.slice(end);
    }
    return value ?? '';
  }
}
