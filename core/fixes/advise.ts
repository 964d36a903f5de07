/** Gives a build's diagnostics their columns, causes and quick fixes. */
import type { Diagnostic } from '../../protocol/diagnostic';
import type { PreparedBuild } from '../build/prepare';
import type { Unit } from '../build/step';
import { sourcesOf } from '../build/unit-sources';
import { columnsOf } from '../diagnostics/columns';
import { explainMessage, type Explanation } from '../diagnostics/explain';
import { echoesHostCall } from '../diagnostics/explain-log';
import type { Quotation } from '../diagnostics/parse-log';
import { replaceArchitecture } from './architecture-fix';
import { addDeviceQualifier } from './device-qualifier-fix';
import type { Fixer } from './fault';
import {
  addIncludeDir,
  addNvccOption,
  compileAsCuda,
  excludeIncludedSource,
  linkLibrary,
  relocatableFix,
  shareAcrossFiles,
  turnOnOpenMp,
} from './project-fixes';

export interface ToolDiagnostic {
  diagnostic: Diagnostic;
  unit?: Unit;
  quotation?: Quotation;
}

/** By the catalogue's codes. */
const FIXERS: Record<string, Fixer> = {
  'host-call-from-device': addDeviceQualifier,
  'constexpr-call-from-device': addNvccOption('--expt-relaxed-constexpr'),
  'extended-lambda': addNvccOption('--extended-lambda'),
  'cuda-in-host-file': compileAsCuda,
  'extern-device-variable': shareAcrossFiles,
  'device-function-in-other-file': shareAcrossFiles,
  'launch-from-device': (_fault, build) => [relocatableFix(build)],
  'multiple-definition': excludeIncludedSource,
  'unsupported-architecture': replaceArchitecture,
  'cuda-library-not-linked': linkLibrary,
  'openmp-not-linked': turnOnOpenMp,
  'header-missing': addIncludeDir,
};

/** nvcc only warns that a file gets its own copy of an extern variable, and the program then computes with zeros. */
export const failsBuild = ({ code }: Diagnostic): boolean => code === '20044-D';

function explain({ diagnostic, unit }: ToolDiagnostic, sourceLine: string): Explanation | undefined {
  const { severity, code, message } = diagnostic;
  const explanation = severity === 'note' ? undefined : explainMessage(`${code}: ${message}`, 'build', sourceLine);
  return explanation?.code === 'cuda-in-host-file' && unit?.language === 'cuda' ? undefined : explanation;
}

export async function advise(reported: ToolDiagnostic[], build: PreparedBuild): Promise<Diagnostic[]> {
  const files = new Set(reported.map(({ diagnostic }) => diagnostic.file));
  const sources = (await sourcesOf(build.context.units, build)).filter(({ file }) => files.has(file));
  const lines = new Map(sources.map(({ file, text }) => [file, text.split('\n')]));
  const advised: Diagnostic[] = [];
  let previous: Explanation | undefined;
  for (const item of reported) {
    const { diagnostic: given, unit, quotation } = item;
    const sourceLine = lines.get(given.file)?.[(given.line ?? 0) - 1] ?? '';
    const explanation = explain(item, sourceLine);
    if (explanation && echoesHostCall(explanation, previous)) continue;
    previous = explanation;
    const severity = failsBuild(given) ? 'error' : given.severity;
    const placed = { ...given, severity, ...columnsOf(given, sourceLine, quotation) };
    // No device lacks a name that only the wrong compiler does not know.
    const diagnostic = (explanation?.code !== 'cuda-in-host-file' && build.planner.restate?.(placed)) || placed;
    if (!explanation || diagnostic.fix) {
      advised.push(diagnostic);
      continue;
    }
    const { code, cause, fix, details } = explanation;
    const offered = (await FIXERS[code]?.({ diagnostic, details, unit }, build)) ?? [];
    const quickFixes = offered.filter(
      ({ changes }) => !build.isCMakeProject || changes.every((change) => 'line' in change),
    );
    advised.push({ ...diagnostic, cause, fix, ...(quickFixes.length > 0 && { quickFixes }) });
  }
  return advised;
}
