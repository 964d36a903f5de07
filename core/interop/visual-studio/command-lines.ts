/** Additional options, and custom build steps that call nvcc. */
import { t } from '../../../protocol/i18n';
import { readOptions, splitWindowsWords, type Assignment, type Compiler } from '../options';
import type { Report } from './report';
import type { Place } from './xml';

/** Warpbench chooses these itself, or they mean nothing to a toolkit of today. */
const NOT_NEEDED: Record<string, RegExp> = {
  nvcc: /^(-(c|o|odir|ccbin|x|m(32|64)?|deviceemu|dlink)|--(compile|keep-dir|use-local-env|opencc-options|cl-version|device-emulation|host-compilation.*))$/,
  msvc: /^\/(nologo|c|EHsc|GR|FS|MP\d*|Z[iI]|Wp64|Gm-?|MLd?|W2|F[dopR].*|Y[cu].*|std:c\+\+(11|latest))$/,
};
const NOT_AN_OBJECT = /^--?(ptx|cubin|fatbin|cuda|gpu|optix-ir|E|preprocess)$/;

export function mapOptions(words: string[], compiler: Compiler, place: Place, report: Report): Assignment[] {
  const { assignments, others } = readOptions(words, compiler, 'msvc');
  const kept = others.flatMap(({ compiler: tool, words: [name = '', ...values] }): Assignment[] => {
    const whole = [name, ...values].join(' ');
    // nvcc passes on what it does not know, so people write cl's options among its own.
    if (tool === 'nvcc' && name.startsWith('/')) return mapOptions([name], 'msvc', place, report);
    if (tool === 'nvcc' && NOT_AN_OBJECT.test(name)) return notLinked(name, place, report);
    if (
      NOT_NEEDED[tool]?.test(name) ||
      /^-std c\+\+(03|11)/.test(whole) ||
      whole.includes('$(') ||
      !/^[-/]/.test(name)
    ) {
      if (!/\.(cu|cpp)$/i.test(name))
        report.list(place, 'import-dropped', t`Options that are obsolete, or that Warpbench chooses`, whole);
      return [];
    }
    if (tool === 'nvcc')
      return [['cuda.extraFlags', [name, ...values.map((value) => value.trim().replace(/\s+/g, ','))]]];
    report.list(place, 'import-changed', t`Passed only to MSVC`, whole);
    return [['host.msvcFlags', [name + values.join('')]]];
  });
  return [...assignments, ...kept];
}

export function notLinked(output: string, place: Place, report: Report): Assignment[] {
  const message = t`A file that is compiled to ${output.replace(/^-+/, '')} and not linked is excluded from the build.`;
  report.warn(place, message, t`If the program loads that file, make it in "build.before".`);
  return [['exclude', true]];
}

/** The arguments of the first call of nvcc in a batch script, and the script's other lines. */
export function findNvccCall(script: string): { words: string[] | undefined; others: string[] } {
  const lines = scriptLines(script);
  const call = lines.find((line) => /(^|[\\/)])nvcc(\.exe)?$/i.test(splitWindowsWords(line)[0] ?? ''));
  return {
    words: call === undefined ? undefined : splitWindowsWords(call).slice(1),
    others: lines.filter((line) => line !== call),
  };
}

export const scriptLines = (script: string): string[] =>
  script
    .replace(/\^\r?\n/g, ' ')
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);
