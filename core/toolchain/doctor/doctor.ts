/** Examines the whole machine. */
import { arch, availableParallelism, release, type } from 'node:os';
import pLimit from 'p-limit';
import { version } from '../../../package.json';
import type {
  DoctorReport,
  Fault,
  Installation,
  ToolchainSummary,
  ToolkitRow,
  Verdict,
} from '../../../protocol/doctor';
import { t } from '../../../protocol/i18n';
import { automaticArchitectures } from '../../devices/gpu/architectures';
import { diagnosePython } from '../../interop/python/diagnose';
import { findPython } from '../../interop/python/interpreter';
import { readWrittenChoices } from '../choices';
import { findProgram, inheritedEnvironment, searchPath } from '../environment';
import { gpuFit } from '../gpu-fit';
import { compilerName } from '../host-compiler';
import { CHOSEN, type FoundCompiler, type FoundToolkit } from '../inventory';
import { pairFault } from '../pairing';
import { forgetProbes } from '../probe-cache';
import { probeToolkit } from '../toolkit';
import { surroundingFindings, toolkitName, worstFirst } from './findings';
import { findInstaller } from './install';
import { findOptionalTools } from './optional-tools';
import { settle } from './recipes';
import { assess, type Assessment } from './situation';

export interface ExamineOptions {
  /** Ask every tool again, though it has not changed. */
  refresh?: boolean;
  onActivity?: (activity: string) => void;
}

async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}

/** The matrix has room only for names. */
function withDistinctNames<Item extends { name: string }>(items: Item[]): Item[] {
  return items.map((item, index) => {
    const earlier = items.slice(0, index).filter(({ name }) => name === item.name).length;
    return earlier > 0 ? { ...item, name: `${item.name} (${earlier + 1})` } : item;
  });
}

function verdictOf(fault: Fault | undefined): Verdict {
  if (!fault) return { state: 'works', summary: t`Works` };
  return { state: 'fails', summary: fault.code.endsWith('-unsupported') ? t`Refused` : t`Fails`, fault };
}

function selectedArchitectures({ selection, graphics, choices }: Assessment): string[] {
  const toolkit = selection.toolkit?.toolkit;
  if (!toolkit) return [];
  if (choices.architecture) return [choices.architecture];
  const isUsable =
    graphics.gpus.length === 0 || graphics.gpus.some((gpu) => gpu.architecture >= (toolkit.architectures[0] ?? 0));
  return isUsable ? [...new Set(automaticArchitectures(toolkit, graphics.gpus))] : [];
}

export async function examine(projectFolder: string, options: ExamineOptions = {}): Promise<DoctorReport> {
  const { refresh, onActivity = () => {} } = options;
  if (refresh) await forgetProbes();
  onActivity(t`Looking for toolkits, compilers and GPUs`);
  const assessment = await assess(projectFolder, { askDriver: true });
  const { inventory, graphics, selection } = assessment;
  const { environment } = inventory;
  const toolkit = selection.toolkit?.toolkit;
  const [toolkits, compilers, tools] = await Promise.all([
    collect(inventory.toolkits()),
    collect(inventory.compilers()),
    findOptionalTools(inventory, toolkit),
  ]);

  const limit = pLimit(availableParallelism());
  async function clashOf(found: FoundToolkit | undefined, compiler: FoundCompiler): Promise<Fault | undefined> {
    if (compiler.fault || !found?.toolkit || found.fault) return compiler.fault;
    onActivity(t`Trying ${toolkitName(found)} with ${compilerName(compiler.host)}`);
    return pairFault(found.toolkit, compiler.host, environment);
  }
  async function rowOf(found: FoundToolkit): Promise<ToolkitRow> {
    const { program, origin, fault } = found;
    const whole = fault ? undefined : found.toolkit;
    return {
      name: toolkitName(found),
      program,
      origin,
      fault,
      architectures: found.toolkit?.architectures ?? [],
      withCompilers: whole ? (await limit.map(compilers, (compiler) => clashOf(found, compiler))).map(verdictOf) : [],
      withGpus: whole ? graphics.gpus.map((gpu) => gpuFit(whole, gpu, graphics.driver)) : [],
    };
  }
  const rows = await Promise.all(toolkits.map(rowOf));

  const nvcc = findProgram(['nvcc'], searchPath(process.env).filter(inventory.isAllowed));
  const onPath = nvcc ? { program: nvcc, origin: 'PATH', ...(await probeToolkit(nvcc, environment)) } : undefined;
  const first = compilers.find(({ origin }) => origin !== CHOSEN);
  const usual = first && {
    compiler: first,
    clash: first.origin === 'PATH' ? await clashOf(selection.toolkit, first) : undefined,
  };
  onActivity(t`Trying PyCUDA and CuPy`);
  const ofPython = await diagnosePython(
    findPython(inventory.choices.python, environment, inventory.isAllowed),
    inheritedEnvironment(),
  );
  const findings = worstFirst([
    ...assessment.findings,
    ...surroundingFindings({ toolkits, onPath, usual }, selection),
    ...ofPython,
  ]);

  const installer = findInstaller(inventory);
  function withOffer<Item extends { install?: Installation }>(item: Item): Item {
    const install =
      installer && item.install ? settle(item.install, { platform: process.platform, graphics, toolkit }) : undefined;
    // One that is here already needs only to be chosen.
    const isSame =
      install?.name === 'toolkit' && toolkits.some((found) => !found.fault && found.version === install.version);
    return { ...item, install: isSame ? undefined : install };
  }
  return {
    ok: findings.every(({ severity }) => severity !== 'error'),
    system: t`Warpbench ${version} on ${type()} ${release()} (${arch()})`,
    findings: findings.map(withOffer),
    choices: await readWrittenChoices(),
    selected: {
      nvcc: selection.toolkit?.program,
      hostCompiler: selection.compiler?.program,
      architectures: selectedArchitectures(assessment),
    },
    toolkits: withDistinctNames(rows),
    compilers: withDistinctNames(
      compilers.map(({ host, program, origin, fault }) => ({
        name: host ? compilerName(host) : t`Unknown`,
        program,
        origin,
        fault,
      })),
    ),
    driver: graphics.driver,
    gpus: graphics.gpus,
    tools: tools.map(withOffer),
    installer,
  };
}

export async function summarise(projectFolder: string): Promise<ToolchainSummary> {
  const { selection, findings } = await assess(projectFolder);
  const host = selection.compiler?.host;
  const toolkit = selection.toolkit?.toolkit;
  return {
    label: host ? (toolkit ? toolkitName(toolkit) : t`No toolkit`) : t`No compiler`,
    compiler: host && compilerName(host),
    worst: worstFirst(findings).find(({ severity }) => severity !== 'note'),
  };
}
