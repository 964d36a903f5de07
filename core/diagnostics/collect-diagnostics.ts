/** Turns the logs of a build's steps into diagnostics that point at the user's source. */
import path from 'node:path';
import type { Diagnostic } from '../../protocol/diagnostic';
import { t } from '../../protocol/i18n';
import type { Outcome } from '../build/execute';
import type { PreparedBuild } from '../build/prepare';
import { advise, type ToolDiagnostic } from '../fixes/advise';
import { demangle, MANGLED_NAME } from '../kernels/demangle';
import { findDefinitions, findDeviceUses } from '../kernels/places';
import { withoutResourceReport } from '../kernels/resource-report';
import { withoutRepeats } from '../lists';
import { isInside } from '../paths';
import { parseLog } from './parse-log';

const MAX_DIAGNOSTICS = 5000;

/** The host function that nvcc makes to launch a kernel, as a linker shows it. */
const LAUNCH_STUB = /__device_stub_(_Z\w+)\([^'\n]*\)/g;

const isUnresolved = ({ message }: { message: string }) => /^(Unresolved extern|Undefined reference)/.test(message);

const quotedNames = (message: string) =>
  Array.from(
    message.matchAll(/[`']([^'(]+)[^']*'|(?:function|entry) ([\w:]+)/g),
    ([, inQuotes, bare]) => inQuotes ?? bare ?? '',
  );

export async function collectDiagnostics(build: PreparedBuild, outcomes: Outcome[]): Promise<Diagnostic[]> {
  const { context, project, staging, workDir } = build;
  const { units } = context;
  const parsed = outcomes.map(({ step, ok, log: raw }) => {
    const log = staging.restorePaths(raw).replace(LAUNCH_STUB, '$1');
    return { step, ok, log, found: parseLog(log).slice(0, MAX_DIAGNOSTICS) };
  });
  const all = parsed.flatMap(({ found }) => found);
  const symbols = all.flatMap(({ message }) => message.match(MANGLED_NAME) ?? []);
  const [names, definitionOf, useOf] = await Promise.all([
    demangle(symbols, context.toolchain),
    findDefinitions(all.length > 0 ? units : [], build),
    findDeviceUses(all.some(isUnresolved) ? units : [], build),
  ]);
  const wholeProject = project.exists ? project.file : (project.entry ?? project.folder);

  const inUsersTerms = (message: string) =>
    message
      .replace(MANGLED_NAME, (symbol) => names.get(symbol) ?? symbol)
      .replace(/objects\/([\w.-]+)\.o(bj)?\b/g, (object, id) => units.find((unit) => unit.id === id)?.label ?? object);
  // Debug information can lead a linker to nvcc's temporary files, or to a template of the CPU device.
  const isGenerated = (file: string) =>
    [path.join(workDir, 'temporary'), context.nativeDir].some((folder) => isInside(folder, file)) &&
    !units.some(({ reached }) => reached.includes(file));

  const reported = parsed.flatMap(({ step, ok, log, found }): ToolDiagnostic[] => {
    const located = found.map(({ file: named, quotation, ...diagnostic }): ToolDiagnostic => {
      const message = inUsersTerms(diagnostic.message);
      const file = named === undefined ? undefined : path.resolve(workDir, named);
      if (file !== undefined && !(diagnostic.code === 'ld' && isGenerated(file)))
        return { diagnostic: { ...diagnostic, message, file }, unit: step.unit, quotation };
      const unit = step.unit ?? units.find(({ id }) => diagnostic.message.includes(id));
      const quoted = quotedNames(message);
      const ownUse = unit && isUnresolved(diagnostic) ? useOf(quoted[0] ?? '', [unit]) : undefined;
      const place = ownUse ?? quoted.map((name) => definitionOf(name, unit ? [unit] : units)).find(Boolean);
      return {
        diagnostic: { ...diagnostic, message, file: unit?.source ?? wholeProject, line: null, ...place },
        unit: step.unit,
      };
    });
    if (ok || located.some(({ diagnostic }) => diagnostic.severity === 'error')) return located;
    const message = withoutResourceReport(log).trim().slice(0, 2000) || t`The tool failed and printed nothing.`;
    const file = step.unit?.source ?? wholeProject;
    return [...located, { diagnostic: { file, line: null, severity: 'error', code: 'build-failed', message } }];
  });
  // nvcc reads each file once for the host and once for each architecture, and a header is read by many files.
  return withoutRepeats(await advise(reported, build)).slice(0, MAX_DIAGNOSTICS);
}
