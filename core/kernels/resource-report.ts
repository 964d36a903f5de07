/** Reads what `ptxas -v` and `nvlink -v` say of each kernel. */
import type { KernelResources } from '../../protocol/build';

export type ReportedKernel = Omit<KernelResources, 'name' | 'file' | 'line'>;

const REPORT_LINE = /^((ptxas|nvlink) info +:| +\d+ bytes stack frame,).*\n?/gm;

export const withoutResourceReport = (log: string): string => log.replace(REPORT_LINE, '');

const figure = (text: string, unit: string) => Number(new RegExp(String.raw`\b(\d+) ${unit}`).exec(text)?.[1] ?? 0);

export type Spills = Pick<KernelResources, 'spillStoreBytes' | 'spillLoadBytes'>;

export interface ReportedFunction extends Spills {
  symbol: string;
  /** Missing if the file has no kernel, since ptxas names it only for those. */
  arch?: string;
}

export const addSpills = (all: Spills[]): Spills => ({
  spillStoreBytes: all.reduce((total, one) => total + one.spillStoreBytes, 0),
  spillLoadBytes: all.reduce((total, one) => total + one.spillLoadBytes, 0),
});

const functionsIn = (text: string) =>
  Array.from(text.matchAll(/Function properties for ([^\s$]+)(?:\$\S*)?\n(.*)/g), ([, symbol = '', figures = '']) => ({
    symbol,
    stackBytes: figure(figures, 'bytes stack frame'),
    spillStoreBytes: figure(figures, 'bytes spill stores'),
    spillLoadBytes: figure(figures, 'bytes spill loads'),
  }));

/** In a whole program, a kernel's section also has its own copies of the functions that it calls. */
export function parsePtxasReport(log: string, isRelocatable: boolean): ReportedKernel[] {
  return log
    .split(/^ptxas info +: Compiling entry function /m)
    .slice(1)
    .map((section) => {
      const [, symbol = '', arch = ''] = /^'(.*?)' for '(.*?)'/.exec(section) ?? [];
      const functions = functionsIn(section).slice(0, isRelocatable ? 1 : undefined);
      const used = /: Used .*/.exec(section)?.[0] ?? '';
      return {
        symbol,
        arch,
        registers: figure(used, 'registers'),
        sharedBytes: figure(used, 'bytes smem'),
        stackBytes: Math.max(functions[0]?.stackBytes ?? 0, figure(used, 'bytes cumulative stack size')),
        ...addSpills(functions),
      };
    });
}

/** The device functions that spill. Each run of ptxas begins with its global memory. */
export function parseSpillingFunctions(log: string): ReportedFunction[] {
  return log.split(/^ptxas info +: \d+ bytes gmem/m).flatMap((run) => {
    const arch = /Compiling entry function '.*?' for '(.*?)'/.exec(run)?.[1];
    return functionsIn(run)
      .filter(({ symbol, spillStoreBytes }) => spillStoreBytes > 0 && !run.includes(`entry function '${symbol}'`))
      .map((one) => ({ ...one, arch }));
  });
}

/**
 * With relocatable code ptxas sees a kernel without the functions that it calls, so only the device link knows its needs.
 * nvlink names the architecture only when there are several.
 */
export function applyDeviceLinkReport<Kernel extends ReportedKernel>(kernels: Kernel[], log: string): Kernel[] {
  const reports = Array.from(
    log.matchAll(/Function properties for '(.*?)':(?: \(target: (\w+)\))?\nnvlink info +: (used .*)/g),
    ([, symbol = '', arch, used = '']) => ({ symbol, arch, used }),
  );
  return kernels.map((kernel) => {
    const used = reports.find(
      ({ symbol, arch = kernel.arch }) => symbol === kernel.symbol && arch === kernel.arch,
    )?.used;
    if (used === undefined) return kernel;
    const [registers, stackBytes] = [figure(used, 'registers'), figure(used, 'stack')];
    // For sm_90 alone, nvlink counts the driver's own kibibyte as the kernel's.
    const reservedBytes = /^sm_90(?!\d)/.test(kernel.arch) ? 1024 : 0;
    return { ...kernel, registers, stackBytes, sharedBytes: Math.max(0, figure(used, 'bytes smem') - reservedBytes) };
  });
}
