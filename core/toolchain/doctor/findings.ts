/** From what was found to what the user should know. Nothing is run here. */
import path from 'node:path';
import { architectureNumber } from '../../../protocol/architectures';
import type { Choices, Fault, Finding, Installation } from '../../../protocol/doctor';
import { sentences, t } from '../../../protocol/i18n';
import { catalogued } from '../faults';
import { gpuFit, isPtxNewer, ptxFault } from '../gpu-fit';
import type { Graphics } from '../gpus';
import { compilerName } from '../host-compiler';
import { CHOSEN, type FoundCompiler, type FoundToolkit } from '../inventory';
import type { Selection } from '../selection';
import { noCompilerFault } from '../toolchain';
import type { Toolkit } from '../toolkit';
import { compareVersions } from '../versions';

export interface Situation {
  choices: Choices;
  graphics: Graphics;
  selection: Selection;
}

const TOOLKIT: Installation = { name: 'toolkit' };
const GCC: Installation = { name: 'gcc' };
/** What to install against each fault. */
const CURES: Record<string, Installation> = {
  'no-compiler': GCC,
  'compiler-too-old': GCC,
  'gcc-unsupported': GCC,
  'clang-unsupported': GCC,
  ...Object.fromEntries(
    ['no-toolkit', 'broken-toolkit', 'old-toolkit', 'partial-toolkit', 'gpu-too-old', 'gpu-too-new', 'driver-too-old']
      .concat('glibc-too-new', 'gcc-library-too-new', 'msvc-unsupported', 'msvc-library-refuses-toolkit')
      .map((code) => [code, TOOLKIT]),
  ),
};

const problem = (severity: Finding['severity'], fault: Fault): Finding => ({
  severity,
  ...fault,
  install: CURES[fault.code],
});
const about = (subject: string, fault: Fault): Fault => ({ ...fault, message: sentences(subject, fault.message) });

export const toolkitName = ({ version }: Pick<FoundToolkit, 'version'>): string =>
  version ? `CUDA ${version}` : 'CUDA';

function compilerFindings({ selection: { compiler, toolkit, clash } }: Situation): Finding[] {
  if (!compiler || compiler.fault) return [problem('error', compiler?.fault ?? noCompilerFault())];
  if (!toolkit || !clash) return [];
  const finding = problem(
    'error',
    about(t`${toolkitName(toolkit)} does not work with ${compilerName(compiler.host)}.`, clash),
  );
  // The catalogue's fix is for those who run nvcc themselves.
  const newest = /^(gcc|clang)-unsupported$/.test(clash.code) && toolkit.toolkit?.hostLimits?.gcc;
  const fix = newest
    ? t`Install gcc ${newest} or older beside it, which Warpbench will find, or a newer toolkit.`
    : clash.fix;
  if (compiler.origin !== CHOSEN) return [{ ...finding, fix }];
  return [
    {
      ...finding,
      fix: t`You chose this compiler. Choose another, or go back to the automatic choice.`,
      install: undefined,
    },
  ];
}

function toolkitFindings({ choices, selection: { toolkit } }: Situation): Finding[] {
  if (toolkit)
    return toolkit.fault
      ? [problem('error', about(t`The toolkit of ${toolkit.program} cannot be used.`, toolkit.fault))]
      : [];
  if (choices.nvcc === null) {
    const message = t`You chose to use no toolkit, so programs are built for the CPU.`;
    return [{ severity: 'note', code: 'toolkit-off', message, fix: t`Choose a toolkit to build for the GPU.` }];
  }
  const message = t`No CUDA toolkit was found, so programs are built for the CPU, with no register counts or assembly.`;
  const fix = t`Install the CUDA toolkit. It is useful even with no GPU. If one is installed in an unusual place, choose its nvcc.`;
  return [problem('warning', { code: 'no-toolkit', message, fix })];
}

function driverFindings({ graphics: { fault } }: Situation): Finding[] {
  if (!fault) return [];
  const severity = fault.code === 'no-gpu' ? 'note' : /^no-(driver|device)$/.test(fault.code) ? 'warning' : 'error';
  return [{ severity, ...fault }];
}

function gpuFindings(toolkit: Toolkit, { choices, graphics: { gpus, driver } }: Situation): Finding[] {
  const findings = gpus.flatMap((gpu, index) => {
    const { state, fault } = gpuFit(toolkit, gpu, driver);
    if (!fault) return [];
    const fix = choices.nvcc ? t`You chose this toolkit, and another may suit. ${fault.fix}` : fault.fix;
    return problem(state === 'fails' && index === 0 ? 'error' : 'warning', { ...fault, fix });
  });
  if (findings.length > 0 || gpus.length === 0 || !isPtxNewer(toolkit, driver)) return findings;
  const message = t`CUDA ${toolkit.version} is newer than this driver's CUDA ${driver?.cudaVersion}. Machine code for this GPU runs, but the driver cannot compile this toolkit's PTX.`;
  const fix = t`Keep the architecture automatic, or update the driver.`;
  return [{ severity: 'note', code: 'ptx-too-new', message, fix }];
}

function architectureFindings(toolkit: Toolkit, { choices: { architecture }, graphics }: Situation): Finding[] {
  if (!architecture) return [];
  const number = architectureNumber(architecture);
  const [gpu] = graphics.gpus;
  const chosen = (fault: Fault): Finding[] => [
    {
      ...about(t`You chose ${architecture}.`, fault),
      severity: 'error',
      fix: t`Choose another architecture, or the automatic one.`,
    },
  ];
  if (!toolkit.architectures.includes(number))
    return chosen(catalogued('unsupported-architecture', undefined, { architecture }));
  if (!gpu) return [];
  if (number > gpu.architecture)
    return chosen(catalogued('no-kernel-image', t`${gpu.name} is sm_${gpu.architecture}.`));
  // Machine code runs on later GPUs of its own major version.
  const runsAsIs = architecture.startsWith('sm_') && Math.floor(number / 10) === Math.floor(gpu.architecture / 10);
  return !runsAsIs && isPtxNewer(toolkit, graphics.driver) ? chosen(ptxFault(toolkit, graphics.driver)) : [];
}

/** About the tools that a build would use. */
export function selectionFindings(situation: Situation): Finding[] {
  const toolkit = situation.selection.toolkit?.toolkit;
  return [
    ...compilerFindings(situation),
    ...toolkitFindings(situation),
    ...driverFindings(situation),
    ...(toolkit ? [...gpuFindings(toolkit, situation), ...architectureFindings(toolkit, situation)] : []),
  ];
}

export interface Surroundings {
  toolkits: FoundToolkit[];
  /** What `nvcc` means in a shell. */
  onPath?: FoundToolkit;
  /** The compiler that nvcc would use by itself, and why that fails with the selected toolkit. */
  usual?: { compiler: FoundCompiler; clash?: Fault };
}

function shadowFindings({ toolkits, onPath }: Surroundings, { toolkit: selected }: Selection): Finding[] {
  const [newest] = toolkits
    .filter(({ fault }) => !fault)
    .sort((a, b) => compareVersions(b.version ?? '', a.version ?? ''));
  if (!onPath?.version || !newest?.version || compareVersions(onPath.version, newest.version) >= 0) return [];
  const isUsed = selected?.version === onPath.version;
  // An environment that is not active is meant to be out of sight.
  const isInEnvironment = newest.origin === 'conda' || newest.origin === 'pip';
  const effect = isUsed ? t`Warpbench uses the older one too.` : t`Other build tools will use the older one.`;
  return [
    {
      severity: isUsed && selected?.origin !== CHOSEN && !isInEnvironment ? 'warning' : 'note',
      code: 'nvcc-shadowed',
      message: t`The nvcc on PATH is CUDA ${onPath.version} (${onPath.program}), and it hides CUDA ${newest.version} (${newest.program}). ${effect}`,
      fix: isUsed
        ? t`If that is not what you want, choose CUDA ${newest.version}, or put its folder first on PATH.`
        : t`If that is not what you want, put its folder first on PATH.`,
    },
  ];
}

/** About the tools that were passed over. */
export function surroundingFindings(surroundings: Surroundings, selection: Selection): Finding[] {
  const { toolkits, usual } = surroundings;
  const unused = toolkits.flatMap(({ program, fault }): Finding[] =>
    fault && program !== selection.toolkit?.program
      ? [
          {
            severity: 'note',
            ...about(t`The toolkit in ${path.resolve(program, '../..')} is passed over.`, fault),
            fix: t`If you meant to use it: ${fault.fix}`,
          },
        ]
      : [],
  );
  const [used, skipped] = [selection.compiler?.host, usual?.compiler.host];
  const replaced: Finding[] = [];
  if (used && skipped && usual?.clash && selection.toolkit && !selection.clash) {
    const lead = t`Warpbench uses ${compilerName(used)}, because ${toolkitName(selection.toolkit)} does not work with ${compilerName(skipped)}.`;
    const fix = t`Nothing is needed here. When you run nvcc yourself, give it -ccbin ${used.program}.`;
    replaced.push({ ...about(lead, usual.clash), severity: 'note', fix });
  }
  return [...shadowFindings(surroundings, selection), ...replaced, ...unused];
}

const SEVERITIES = ['error', 'warning', 'note'];

export function worstFirst(findings: Finding[]): Finding[] {
  const distinct = [...new Map(findings.map((finding) => [finding.message, finding])).values()];
  return distinct.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}
