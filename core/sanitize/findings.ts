/** Turns compute-sanitizer's log into a few diagnostics, each on a line of the user's. */
import type { Diagnostic } from '../../protocol/diagnostic';
import { plural, t } from '../../protocol/i18n';
import { figure } from '../../protocol/words';
import { isForeignSource } from '../trace/foreign-code';
import { describeRecord, type Finding } from './describe';
import { parseSanitizerLog, type LogRecord } from './parse-report';

/** The tool prints no more than this many. */
export const MAX_RECORDS = 1000;

const ABOUT_THE_STATUS = /^(Target application returned an error|Error: process didn't terminate successfully)/i;
const ECHO = /on CUDA API call to cuda(Get|PeekAt)LastError/;

/** With any of these, the lack of findings means nothing. */
const REFUSALS: [headline: RegExp, message: string, fix: string][] = [
  [
    /Device not supported/,
    t`compute-sanitizer does not support this GPU, so nothing was checked.`,
    t`The toolkit may be older or much newer than the GPU, or a virtual machine or sandbox may bar debugging. Use a toolkit that matches, or the CPU device.`,
  ],
  [
    /Failed to initialize WDDM debugger interface/,
    t`Windows does not let compute-sanitizer attach to the GPU, so nothing was checked.`,
    t`Run the toolkit's EnableDebuggerInterface.bat as an administrator, or use the CPU device.`,
  ],
  [
    /terminated before first instrumented API call/,
    t`The program ended before it had used the GPU, so nothing was checked.`,
    t`Run it without the checks, and see that it finds the GPU and launches its kernels.`,
  ],
];

export interface Origin {
  /** Named by a diagnostic that has no line. */
  target: string;
  localPath: (file: string) => string;
  /** The program was ended from outside, so the log has no end. */
  wasStopped: boolean;
}

/** After a fatal fault every call fails and nothing can be freed, which is no news. */
function withoutConsequences(records: LogRecord[]): Finding[] {
  const kept: Finding[] = [];
  const failures = new Set<string | undefined>();
  let isBroken = false;
  for (const record of records) {
    for (const finding of describeRecord(record)) {
      const { code, variant, isFatal = false } = finding;
      if (isBroken && (code === 'failed-call' || code === 'memory-leak')) continue;
      if (ECHO.test(record.headline) && failures.has(variant)) continue;
      failures.add(variant);
      isBroken ||= isFatal;
      kept.push(finding);
    }
  }
  return kept;
}

export interface GpuFindings {
  diagnostics: Diagnostic[];
  /** False if the tool refused, or gave up. */
  isChecked: boolean;
  /** A kernel failed, and all work after it. */
  isBroken: boolean;
}

export function gpuFindings(text: string, { target, localPath, wasStopped }: Origin): GpuFindings {
  const { records, total, unlisted } = parseSanitizerLog(text);
  const ofTarget = { file: target, line: null, severity: 'error' } as const;
  const refusal = REFUSALS.find(([pattern]) => records.some(({ headline }) => pattern.test(headline)));
  if (refusal) {
    const [, message, fix] = refusal;
    return {
      diagnostics: wasStopped ? [] : [{ ...ofTarget, code: 'not-checked', message, fix }],
      isChecked: false,
      isBroken: false,
    };
  }

  const isCut = unlisted > 0 || (wasStopped && records.length >= MAX_RECORDS);
  const told = records.filter(({ headline }) => !ABOUT_THE_STATUS.test(headline));
  const groups = new Map<string, { first: Diagnostic; times: number }>();
  const findings = withoutConsequences(told);
  for (const { frames, variant, isFatal: _, ...finding } of findings) {
    const own = frames.find(({ place }) => place && !isForeignSource(place.file))?.place;
    const place = own ? { file: localPath(own.file), line: own.line } : { file: target, line: null };
    const key = JSON.stringify([place, finding.code, variant]);
    const group = groups.get(key) ?? { first: { ...place, ...finding }, times: 0 };
    groups.set(key, { ...group, times: group.times + 1 });
  }
  const diagnostics = Array.from(groups.values(), ({ first, times }) => {
    const message = isCut
      ? t`${first.message} (reported at least ${figure(times)} times)`
      : t`${first.message} (reported ${figure(times)} times)`;
    return times > 1 ? { ...first, message } : first;
  });

  if (isCut) {
    const message =
      unlisted > 0
        ? t`compute-sanitizer left out ${plural(unlisted, '# more error', '# more errors')}, which may be on other lines.`
        : t`The program was ended after ${plural(MAX_RECORDS, '# error', '# errors')}. There may be more on other lines.`;
    const fix = t`Correct these, and check again.`;
    diagnostics.push({ ...ofTarget, severity: 'warning', code: 'too-many-findings', message, fix });
  }
  const isChecked = total !== undefined && (total === 0 || told.length > 0);
  if (!isChecked && !wasStopped) {
    const message = t`compute-sanitizer did not finish its report, so the program was not fully checked.`;
    diagnostics.push({ ...ofTarget, code: 'not-checked', message, fix: t`The program's output may say why.` });
  }
  return { diagnostics, isChecked, isBroken: findings.some(({ isFatal }) => isFatal) };
}
