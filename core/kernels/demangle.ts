import path from 'node:path';
import { cacheKey, readEntry, writeEntry } from '../build/content-cache';
import { findTool, runToolOf } from '../toolchain/own-tools';
import type { Toolchain } from '../toolchain/toolchain';

/** With relocatable code, nvcc puts a prefix before the names of static functions. */
export const MANGLED_NAME = /\b(?:__nv_static_\w+?_)?(_Z\w+)/g;

/** Most builds have the names that the last one had, and starting a program is a good part of a short build. */
async function filter(program: string, input: string, toolchain: Toolchain): Promise<string[]> {
  const key = cacheKey([program, input]);
  const known = readEntry<string[]>(key)?.facts;
  if (known) return known;
  const { ok, log } = await runToolOf(toolchain, { program, args: ['-p'] }, input);
  if (ok) writeEntry(key, { facts: log.split('\n'), contents: [] });
  return ok ? log.split('\n') : [];
}

/** Source names without parameters, such as `blur<float, 3>`. A symbol stands for itself if no tool can read it. */
export async function demangle(symbols: string[], toolchain: Toolchain): Promise<Map<string, string>> {
  const mangled = [...new Set(symbols)].filter((symbol) => symbol.includes('_Z'));
  const folders = toolchain.toolkit ? [path.join(toolchain.toolkit.root, 'bin')] : [];
  const program =
    mangled.length > 0 ? findTool(toolchain, ['c++filt', 'cu++filt', 'llvm-cxxfilt'], folders) : undefined;
  const input = mangled.map((symbol) => `${symbol.replace(MANGLED_NAME, '$1')}\n`).join('');
  const names = program ? await filter(program, input, toolchain) : [];
  const known = new Map(mangled.map((symbol, index) => [symbol, names[index]]));
  return new Map(symbols.map((symbol) => [symbol, known.get(symbol) || symbol]));
}

/** `blur` for `filters::blur<float, 3>`. */
export function unqualifiedName(name: string): string {
  return /(\w+)(?:<.*)?$/.exec(name.replace(/<.*/, ''))?.[1] ?? name;
}
