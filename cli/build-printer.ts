import path from 'node:path';
import { commandLines } from '../core/build/command-lines';
import type { Step } from '../core/build/step';
import { stepTitle } from '../core/build/step-title';
import { parseLogLine } from '../core/diagnostics/parse-log';
import type { BuildEvent, BuildResult, KernelResources, Rebuild } from '../protocol/build';
import type { Diagnostic } from '../protocol/diagnostic';
import { clauses, listed, plural, t, tAs } from '../protocol/i18n';
import type { LibraryReport } from '../protocol/library';
import { formatDiagnostic, linkTo, paint, printable, say, SEVERITY_COLORS, showStatus } from './terminal';

const MAX_LOG_LINES = 2000;
const MAX_KERNEL_ROWS = 30;

function colorLog(log: string): string {
  const lines = printable(log).trimEnd().split('\n');
  const shown = lines.slice(0, MAX_LOG_LINES).map((text) => {
    const found = parseLogLine(text);
    if (!found) return text;
    const painted = paint(SEVERITY_COLORS[found.severity], text);
    return found.file && path.isAbsolute(found.file) ? linkTo({ ...found, file: found.file }, painted) : painted;
  });
  return [
    ...shown,
    ...(lines.length > shown.length ? [t`... and ${lines.length - shown.length} more lines`] : []),
  ].join('\n');
}

export function describeKernel(kernel: KernelResources): string {
  const { name, arch, registers, sharedBytes, spillStoreBytes } = kernel;
  const spills = spillStoreBytes > 0 ? paint('yellow', t`${spillStoreBytes} bytes spilled`) : t`no spills`;
  const title = linkTo(kernel, paint('bold', printable(name).slice(0, 100)));
  return t`${title} (${arch}): ${plural(registers, '# register', '# registers')}, ${sharedBytes} bytes shared, ${spills}`;
}

export function describeTotals(diagnostics: Diagnostic[]): string[] {
  return (['error', 'warning'] as const).flatMap((wanted) => {
    const total = diagnostics.filter(({ severity }) => severity === wanted).length;
    if (total === 0) return [];
    return wanted === 'error'
      ? t`${plural(total, '# error', '# errors')}`
      : t`${plural(total, '# warning', '# warnings')}`;
  });
}

function printKernels(kernels: KernelResources[]): void {
  for (const kernel of kernels.slice(0, MAX_KERNEL_ROWS)) say(`  ${describeKernel(kernel)}`);
  if (kernels.length > MAX_KERNEL_ROWS)
    say(`  ${t`... and ${kernels.length - MAX_KERNEL_ROWS} more; --json lists all`}`);
}

function printLibrary({ exports, dependencies, isStatic }: LibraryReport): void {
  const names = exports.map(({ name, symbol }) => (name === symbol ? name : `${name} (C++)`));
  const [shown, more] = [names.slice(0, MAX_KERNEL_ROWS).join(', ') || t`nothing`, names.length - MAX_KERNEL_ROWS];
  const rows = [
    more > 0 ? t`Exports: ${shown}, and ${more} more; --json lists all` : t`Exports: ${shown}`,
    isStatic ? t`Link with: ${dependencies.join(' ')}` : t`Needs: ${listed(dependencies) || t`nothing`}`,
  ];
  for (const row of rows) say(printable(`  ${row}`));
}

function printResult({ ok, diagnostics, kernels, device, rebuilt, library, elapsedMs }: BuildResult): void {
  // The tools' own words are already on screen, and one cause is often behind many of them.
  const advised = diagnostics.filter(({ fix }) => !device || fix).slice(0, MAX_LOG_LINES);
  const firsts = advised.filter(
    (own, index) => !own.cause || advised.findIndex(({ cause }) => cause === own.cause) === index,
  );
  for (const diagnostic of firsts) say(formatDiagnostic(diagnostic));
  if (!device) return;
  if (ok && rebuilt.length > 0) printKernels(kernels);
  if (library) printLibrary(library);
  const totals = describeTotals(diagnostics);
  const verdict = ok ? (rebuilt.length > 0 ? t`Built` : t`Up to date`) : t`Build failed`;
  const time = t`${paint(['bold', ok ? 'green' : 'red'], verdict)} in ${(elapsedMs / 1000).toFixed(2)} s`;
  say(clauses(time, ...totals));
}

const printCommands = (lines: string[]) => lines.forEach((line) => say(paint('dim', printable(line))));

/** For `--verbose`, in a command that reports no progress. */
export const printStep = (step: Step): void => printCommands(commandLines(step, process.platform));

function describeRebuild({ reason, phases, declined }: Rebuild, verbose: boolean): string {
  if (!verbose) return reason;
  if (declined) return t`${reason}; nvcc ran by itself because ${declined}`;
  const [ran, reused] = [phases?.ran, phases?.reused].map((names = []) => listed(names.map(stepTitle)));
  const withRan = ran ? t`${reason}; ran ${ran}` : reason;
  return reused ? t`${withRan}; reused ${reused}` : withRan;
}

/** Tells a person how a build is going. */
export function buildPrinter(verbose: boolean): (event: BuildEvent) => void {
  const running = new Set<string>();
  let total = 0;
  return (event) => {
    if (event.type === 'result') return printResult(event.result);
    if (event.type === 'command') return say(paint('bold', printable(`> ${event.line}`)));
    if (event.type === 'command-output') return void process.stderr.write(printable(event.text));
    if (event.type === 'start') {
      const { name, configuration, device, notes } = event;
      total = event.steps;
      const place = device.host
        ? tAs('place')`${device.kind.toUpperCase()} of ${device.host}`
        : device.kind.toUpperCase();
      const heading = device.reason
        ? t`Building ${name} (${configuration}) for the ${place} because ${device.reason}`
        : t`Building ${name} (${configuration}) for the ${place}`;
      say(paint('bold', printable(heading)));
      for (const note of notes) say(paint('cyan', printable(note)));
    } else if (event.type === 'step-start') {
      running.add(event.label);
      if (verbose) printCommands(event.commandLines);
    } else {
      running.delete(event.label);
      const log = event.log.trim();
      const why = event.why ? paint('dim', printable(`  (${describeRebuild(event.why, verbose)})`)) : '';
      if (event.ran || log) say(`${paint('dim', `[${event.finished}/${total}]`)} ${printable(event.label)}${why}`);
      if (log) say(colorLog(event.log));
    }
    if (running.size > 0) showStatus(`      ${listed([...running])} ...`);
  };
}
