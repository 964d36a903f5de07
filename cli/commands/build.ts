import { statSync } from 'node:fs';
import { connect } from 'node:net';
import type { Command } from 'commander';
import type { BuildOptions } from '../../core/build/build';
import { repeatLastBuild } from '../../core/build/last-build';
import { UserError } from '../../core/user-error';
import { EVENTS_VARIABLE, parseDeviceChoice, type BuildEvent, type BuildResult } from '../../protocol/build';
import type { Diagnostic } from '../../protocol/diagnostic';
import { isScriptFile } from '../../protocol/file-kinds';
import { t } from '../../protocol/i18n';
import { buildRequest, withBuildOptions, type BuildFlags } from '../build-options';
import { buildPrinter } from '../build-printer';
import { cancellable } from '../cancellation';
import { printJson } from '../terminal';

export function exitStatus(diagnostics: Diagnostic[]): number {
  if (diagnostics.some(({ code }) => code === 'usage')) return 2;
  return diagnostics.some(({ severity }) => severity === 'error') ? 1 : 0;
}

/** Tells the user on stderr how a build goes, and the app, if it is listening, on its socket. */
export function reportBuild(
  flags: BuildFlags,
  work: (options: BuildOptions) => Promise<BuildResult>,
): Promise<BuildResult> {
  const print = buildPrinter(flags.verbose ?? false);
  const address = process.env[EVENTS_VARIABLE];
  const socket = address ? connect(address).on('error', () => {}) : undefined;
  const onEvent = (event: BuildEvent) => {
    print(event);
    socket?.write(`${JSON.stringify(event)}\n`);
  };
  return cancellable((signal) => work({ signal, onEvent })).finally(() => socket?.end());
}

export function buildAndReport(target: string, flags: BuildFlags): Promise<BuildResult> {
  const request = buildRequest(target, flags);
  const script = flags.toRun ? [target, flags.prefer ?? ''].find(isScriptFile) : undefined;
  return reportBuild(flags, async (options) => {
    if (script && !statSync(script, { throwIfNoEntry: false })?.isDirectory()) {
      if (parseDeviceChoice(flags.device).host === undefined)
        return (await import('../../core/interop/scripts')).buildForScript(request, options, script);
      const error = new UserError('usage', t`Python and MATLAB files run on this machine only.`, {
        fix: t`Choose a device of this machine.`,
      });
      return (await import('../../core/build/build')).build(request, options, () => Promise.reject(error));
    }
    return (
      (await repeatLastBuild(request, options.onEvent)) ??
      (await import('../../core/build/build')).build(request, options)
    );
  });
}

export function printOutput(result: BuildResult, { json }: BuildFlags): void {
  if (json) printJson(result);
  else if (result.output && !process.env[EVENTS_VARIABLE]) console.log(result.output);
  process.exitCode = result.ok ? 0 : exitStatus(result.diagnostics);
}

export function addBuildCommand(program: Command): void {
  withBuildOptions(program.command('build'))
    .description(t`build a program, and print its path`)
    .action(async (target: string, flags: BuildFlags) => printOutput(await buildAndReport(target, flags), flags));
}
