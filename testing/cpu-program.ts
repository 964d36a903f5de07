/** Builds and runs CUDA source, on the CPU device unless told otherwise. */
import { expect } from 'vitest';
import { build } from '../core/build/build';
import type { BuildRequest } from '../core/build/prepare';
import { cpuFindings } from '../core/devices/cpu/findings';
import { openSite, type Inspector, type Runnable } from '../core/run/site';
import { findProgram, searchPath } from '../core/toolchain/environment';
import { findToolchain, type Toolchain } from '../core/toolchain/toolchain';
import type { Diagnostic } from '../protocol/diagnostic';
import { fixturePath, run, TestProject } from './project';

export interface ProgramRun {
  stdout: string;
  /** The build's, and then what the runtime caught. */
  diagnostics: Diagnostic[];
}

export const toolchain = await findToolchain(fixturePath());

export const withClang = (): Toolchain => ({
  ...toolchain,
  host: { family: 'clang', program: findProgram(['clang++'], searchPath(process.env)) ?? 'clang++', banner: 'clang' },
});

export async function buildAndRun(request: BuildRequest): Promise<ProgramRun> {
  const { run: command, device, diagnostics } = await build({ device: 'cpu', toolchain, ...request });
  if (!command || !device) return { stdout: '', diagnostics };
  const { stdout, report } = await inspect({ run: command, device }, cpuFindings(request.target));
  return { stdout, diagnostics: [...diagnostics, ...report] };
}

/** Runs a built program under an inspector. */
export async function inspect<Report>(runnable: Runnable, inspector: Inspector<Report>) {
  const site = await openSite(runnable);
  try {
    const command = await site.launch(await inspector.command(runnable.run, site));
    const result = await run(command.program, command.args, { env: command.environment });
    return { ...result, report: await inspector.read(site, result.status ?? -1) };
  } finally {
    await site.close();
  }
}

export function runSource(source: string, request: Partial<BuildRequest> = {}): Promise<ProgramRun> {
  return buildAndRun({ target: new TestProject({ 'main.cu': source }).folder, ...request });
}

/** Expects the first diagnostic to be on the line of `source` that ends in `// here`. */
export async function expectFinding(
  source: string,
  code: string,
  message: RegExp,
  request: Partial<BuildRequest> = {},
): Promise<ProgramRun> {
  const result = await runSource(source, request);
  const line = source.split('\n').findIndex((text) => text.endsWith('// here')) + 1;
  expect(result.diagnostics[0]).toMatchObject({
    file: expect.stringMatching(/main\.cu$/),
    line,
    code,
    message: expect.stringMatching(message),
  });
  return result;
}
