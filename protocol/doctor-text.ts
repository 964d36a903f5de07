/** The Doctor's report as plain text, for the terminal and the clipboard. */
import type { DeviceProperties, DoctorReport, Finding, Installation, Installed } from './doctor';
import { t } from './i18n';
import { columnsOf, padded } from './words';

export function installationName({ name, version }: Installation): string {
  return [{ toolkit: 'CUDA', nvrtc: 'NVRTC' }[name as string] ?? name, version].filter(Boolean).join(' ');
}

export function architectureRange(architectures: number[]): string {
  return architectures.length > 0 ? t`sm_${architectures[0]} to sm_${architectures.at(-1)}` : '';
}

export function driverName({ driver }: DoctorReport): string {
  if (!driver) return t`None`;
  return driver.cudaVersion ? t`${driver.version}, for CUDA up to ${driver.cudaVersion}` : driver.version;
}

function table(rows: string[][]): string[] {
  const widthOf = (column: number) => Math.max(...rows.map((row) => columnsOf(row[column] ?? '')));
  return rows.map((row) => `  ${row.map((cell, column) => padded(cell, widthOf(column))).join('  ')}`.trimEnd());
}

const section = (title: string, lines: string[]) =>
  [title, ...(lines.length > 0 ? lines : [`  ${t`None`}`])].join('\n');

const installCommand = ({ name, version }: Installation) =>
  `warpbench doctor --install ${version ? `${name}=${version}` : name}`;

function findingLines({ severity, code, message, fix, evidence, install }: Finding): string[] {
  const details = [...(evidence?.split('\n').map((line) => `> ${line}`) ?? []), fix];
  if (install) details.push(t`Or run: ${installCommand(install)}`);
  return [`  ${severity}: ${message} [${code}]`, ...details.map((line) => `    ${line}`)];
}

export function reportText(report: DoctorReport): string {
  const { selected, toolkits, compilers, gpus } = report;
  const installed = (all: Installed[], used: string | undefined) =>
    table(
      all.map(({ name, program, origin, fault }) => [
        `${program === used ? '*' : ' '} ${name}`,
        program,
        `(${origin})`,
        fault?.code ?? '',
      ]),
    );
  const whole = toolkits.filter(({ fault }) => !fault);
  const matrix = [
    ['', ...whole.map(({ name }) => name)],
    ...compilers.map(({ name }, index) => [name, ...whole.map((row) => row.withCompilers[index]?.summary ?? '')]),
    ...gpus.map(({ name }, index) => [name, ...whole.map((row) => row.withGpus[index]?.summary ?? '')]),
  ];
  const tools = report.tools.map(({ name, found, advice, install }) =>
    found ? [name, found.version ?? '', found.path] : [name, t`missing`, install ? installCommand(install) : advice],
  );
  return [
    report.system,
    section(t`Toolkits (* is in use)`, installed(toolkits, selected.nvcc)),
    section(t`Host compilers`, installed(compilers, selected.hostCompiler)),
    section(
      t`GPUs`,
      table([
        ...gpus.map(({ name, architecture }) => [name, `sm_${architecture}`]),
        [t`Driver`, driverName(report)],
        [t`Building for`, selected.architectures.join(', ') || t`the CPU`],
      ]),
    ),
    ...(whole.length > 0 ? [section(t`Compatibility`, table(matrix))] : []),
    section(t`Other tools`, table(tools)),
    section(t`Findings`, report.findings.flatMap(findingLines)),
  ].join('\n\n');
}

export function devicesText(devices: DeviceProperties[]): string {
  return devices
    .flatMap(({ name, groups }, index) => [
      t`Device ${index}: ${name}`,
      ...groups.map(({ title, rows }) => section(title, table(rows.map(({ label, value }) => [label, value])))),
    ])
    .join('\n\n');
}
