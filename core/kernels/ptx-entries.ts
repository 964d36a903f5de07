import { product } from '../../protocol/launch-faults';
import { ptxFiles, ptxTarget } from '../assembly/parse-ptx';

/** What PTX says of a kernel, whatever macros, templates and overloads it was written with. */
export interface PtxEntry {
  symbol: string;
  arch?: string;
  /** From `__launch_bounds__`. */
  maxThreads?: number;
  /** As the compiler names it. Missing without line information. */
  file?: string;
  line: number;
}

export function readPtxEntries(ptx: string): PtxEntry[] {
  const [arch, files] = [ptxTarget(ptx), ptxFiles(ptx)];
  return Array.from(ptx.matchAll(/\.entry ([\w$]+)([^{;]*)\{([^]*?)^\}/gm), ([, symbol = '', head = '', body = '']) => {
    const sizes = /^\.maxntid ([\d, ]+)/m.exec(head)?.[1]?.split(',').map(Number);
    const [, file, line] = /^[ \t]*\.loc\s+(\d+) (\d+)/m.exec(body) ?? [];
    return { symbol, arch, maxThreads: sizes && product(sizes), file: files.get(file), line: Number(line) };
  });
}
