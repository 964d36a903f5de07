/** Whether a toolkit and a host compiler work together, found by compiling a kernel with them. */
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Fault } from '../../protocol/doctor';
import { t } from '../../protocol/i18n';
import type { Environment } from '../process/run-tool';
import { catalogued, faultIn } from './faults';
import { inScratchFolder } from './folders';
import { compilerName, environmentFor, isClangCl, type HostCompiler } from './host-compiler';
import { mscVersion } from './msvc/visual-studio';
import { askTool, BRIEFLY_MS, remembered } from './probe-cache';
import { nvccOf, type Toolkit } from './toolkit';

const TIMEOUT_MS = 120_000;
/** Some pairs pass the version check and then fail in the standard library. */
const PROBE_SOURCE = '#include <utility>\n#include <functional>\n__global__ void probe(float *x) { *x = sqrtf(*x); }\n';
const DECIDING_VARIABLES = ['NVCC_PREPEND_FLAGS', 'NVCC_APPEND_FLAGS', 'CPLUS_INCLUDE_PATH'];
/** Failures that only a change to a watched file can end. */
const LASTING = /-unsupported$|-too-new$|^msvc-library/;

/** Each MSVC toolset costs seconds to set up, so one that the toolkit's header rules out is not tried. */
export function msvcRefusal({ hostLimits }: Pick<Toolkit, 'hostLimits'>, host: HostCompiler): Fault | undefined {
  if (isClangCl(host)) {
    const message = t`nvcc does not accept clang-cl, which can build only for the CPU device.`;
    return { code: 'clang-cl-unsupported', message, fix: catalogued('msvc-not-on-path').fix };
  }
  const [oldest = 0, newest = Infinity] = hostLimits?.msvc ?? [];
  const version = mscVersion(host.version);
  if (host.family !== 'msvc' || (version >= oldest && version <= newest)) return undefined;
  return catalogued('msvc-unsupported', t`The toolkit takes toolsets 14.${oldest - 1900} to 14.${newest - 1900}.`);
}

function compileProbe(toolkit: Toolkit, host: HostCompiler, environment: Environment) {
  return inScratchFolder(async (folder) => {
    await writeFile(path.join(folder, 'probe.cu'), PROBE_SOURCE);
    const hostChoice = [...(host.family === 'msvc' ? ['--use-local-env'] : []), '-ccbin', host.program];
    const args = [...hostChoice, '-std=c++17', `-arch=sm_${toolkit.architectures[0]}`, '-c', 'probe.cu'];
    const options = {
      environment: { ...environment, TMPDIR: folder, TMP: folder, TEMP: folder },
      workingDirectory: folder,
    };
    return askTool({ program: toolkit.nvcc, args }, options, TIMEOUT_MS);
  });
}

/** Undefined if they work together. */
export async function pairFault(toolkit: Toolkit, host: HostCompiler, base: Environment): Promise<Fault | undefined> {
  const refusal = msvcRefusal(toolkit, host);
  if (refusal) return refusal;
  const { environment, fault } = await environmentFor(host, base);
  if (fault) return fault;
  const key = ['pair', host.banner, DECIDING_VARIABLES.map((name) => environment[name])];
  return remembered<Fault | undefined>([nvccOf(toolkit), host.program], key, async () => {
    const { ok, log } = await compileProbe(toolkit, host, environment);
    // The usual cures for a clash with glibc are to patch one of these headers.
    const headers = toolkit.includeDirs.flatMap((folder) =>
      ['host_config.h', 'math_functions.h'].map((name) => path.join(folder, 'crt', name)),
    );
    const watched = [...headers, '/usr/include/features.h'];
    if (ok) return { answer: undefined, watched };
    const answer = faultIn(log, {
      code: 'pair-fails',
      message: t`A small kernel does not compile with ${compilerName(host)}.`,
      fix: t`Choose another compiler or toolkit, or reinstall this one.`,
    });
    return { answer, watched, lifetimeMs: LASTING.test(answer.code) ? undefined : BRIEFLY_MS };
  });
}
