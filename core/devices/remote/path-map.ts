/**
 * Plans name this machine's files. On the host each has the same path below one folder, the mirror, so translating is
 * adding or removing a prefix, and a name that staging made safe stays safe.
 */
import type { RemotePaths } from '../../../protocol/build';

const escaped = (text: string) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

/** The start of a word or a value, or straight after an option such as `-I`. */
const PATH_START = String.raw`(?<=^|[\s"'=,:;@]|(?:^|[\s",=])-[A-Za-z]+)`;
const DIRECTIVE = /^[ \t]*#[ \t]*(?:line \d+|\d+|include|pragma GCC pch_preprocess)[ \t]*".*$/gm;

export class PathMap {
  private readonly roots: RegExp;
  private readonly mirrored: RegExp;

  constructor(
    readonly paths: RemotePaths,
    private readonly isWindows = process.platform === 'win32',
  ) {
    const spellings = (root: string) => [
      root,
      root.replace(/["\\]/g, '\\$&'),
      ...(isWindows ? [root.replaceAll('\\', '/')] : []),
    ];
    // The longest decides, so a toolkit in the host's home folder stays where it is when a project fills ours.
    const roots = [...paths.own, ...paths.local.flatMap(spellings)].sort((a, b) => b.length - a.length);
    const rest = isWindows ? String.raw`(?:[\\/][^"\n;]*|(?=$|"))` : String.raw`(?=$|[/\s"':,;\\])`;
    this.roots = new RegExp(`${PATH_START}(${roots.map(escaped).join('|')})${rest}`, 'g');
    this.mirrored = new RegExp(`${escaped(paths.mirror)}${isWindows ? '/([A-Za-z])' : '()'}(?=/)`, 'g');
  }

  /** For a path, an argument or a response file. Paths that are not ours are the host's own, and stay as they are. */
  toRemote(text: string): string {
    return text.replace(this.roots, (whole, root: string) => {
      const path = this.isWindows ? whole.replace(/\\+/g, '/').replace(/^([A-Za-z]):/, '/$1') : whole;
      return this.paths.own.includes(root) ? path : this.paths.mirror + path;
    });
  }

  /** Only the directives that name files change: the user's strings are theirs. */
  sourceToRemote(text: string): string {
    return text.replace(DIRECTIVE, (line) => this.toRemote(line));
  }

  variablesToRemote(variables: Record<string, string>): Record<string, string> {
    return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, this.toRemote(value)]));
  }

  toLocal(text: string): string {
    return text.replace(this.mirrored, this.isWindows ? '$1:' : '');
  }

  isLocal(file: string): boolean {
    return this.toRemote(file).startsWith(`${this.paths.mirror}/`) && !file.startsWith(this.paths.mirror);
  }
}
