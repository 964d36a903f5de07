/** The fast way to device code: NVRTC, in hosts that stay warm and hold no context. */
import path from 'node:path';
import { flagsFor, type Settings } from '../../protocol/properties';
import { splitUserFlags } from '../devices/gpu/nvcc-flags';
import { findNvrtc, NVRTC_LIBRARY } from '../toolchain/nvrtc';
import type { Toolchain } from '../toolchain/toolchain';
import type { Toolkit } from '../toolchain/toolkit';
import { C_HEADERS } from './device-source';
import { HostError, HostProcess, type HostCommand } from './host-process';

/** The toolkit's own, or the one that WARPBENCH_NVRTC names. Setting that to nothing turns NVRTC off. */
export function chooseNvrtc({
  toolkit,
  environment,
  remote,
}: Pick<Toolchain, 'toolkit' | 'environment' | 'remote'>): string | undefined {
  const own = () =>
    remote ? remote.libraries.find((file) => NVRTC_LIBRARY.test(path.posix.basename(file))) : findNvrtc(toolkit);
  return (environment.WARPBENCH_NVRTC ?? own()) || undefined;
}

/** NVRTC does these unasked. */
const IMPLIED_OPTION = /^--?(expt-relaxed-constexpr|(expt-)?extended-lambda|lineinfo|Wno-deprecated-gpu-targets)$/;

/** What `--minimal` leaves out. */
const NEEDS_ALL_BUILT_INS = /\b(tex[123C]|surf[123C]|cuda[A-Z])|#\s*include\s*[<"](cu|coop|mma)/;

export function nvrtcOptions(settings: Settings, toolkit: Toolkit, target: string, texts: string[]): string[] {
  const user = splitUserFlags(settings['cuda.extraFlags'], 'cuda.extraFlags');
  const isAtLeast = (version: string) => toolkit.version.localeCompare(version, 'en', { numeric: true }) >= 0;
  return [
    `-arch=${target}`,
    '-default-device',
    ...(isAtLeast('12.4') && !texts.some((text) => NEEDS_ALL_BUILT_INS.test(text)) ? ['--minimal'] : []),
    // Its cache would start the driver, and write every keystroke to disk.
    ...(isAtLeast('12.9') ? ['--no-cache'] : []),
    ...flagsFor('nvcc', settings, ['standard', 'cuda.maxRegisters', 'cuda.fastMath', 'cuda.debugInfo']),
    ...settings.defines.map((define) => `-D${define}`),
    ...[...settings['host.extraFlags'], ...user.host].filter((flag) => /^-([DUI]|include)/.test(flag)),
    ...user.nvcc.filter((flag) => !IMPLIED_OPTION.test(flag)),
    ...[...settings.includeDirs, ...toolkit.includeDirs].map((folder) => `-I${folder}`),
  ];
}

export interface NvrtcJob {
  library: string;
  source: string;
  headers: Record<string, string>;
  options: string[];
  expressions: string[];
}

const STUBS = Object.fromEntries([...C_HEADERS, 'cuda_runtime.h'].map((name) => [name, '']));

const counted = (items: string[]) => [items.length, ...items];

export class NvrtcPool {
  private readonly hosts = new Set<HostProcess>();
  private readonly idle: HostProcess[] = [];

  constructor(private readonly command: HostCommand) {}

  /** No image means that it failed. */
  async compile(job: NvrtcJob, signal?: AbortSignal): Promise<{ log: string; image?: Buffer; symbols: string[] }> {
    signal?.throwIfAborted();
    const host = this.idle.pop() ?? new HostProcess(this.command);
    this.hosts.add(host);
    const headers = { ...STUBS, ...job.headers };
    const lists = [Object.keys(headers), Object.values(headers), job.options, job.expressions].flatMap(counted);
    try {
      const [log, image, ...symbols] = await host.interruptible(
        host.call('compile', job.library, job.source, ...lists),
        signal,
      );
      return { log: String(log), image, symbols: symbols.map(String) };
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof HostError)) throw error;
      return { log: error.message, symbols: [] };
    } finally {
      if (host.isAlive) this.idle.push(host);
      else this.hosts.delete(host);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.hosts].map((host) => host.stop()));
  }
}
