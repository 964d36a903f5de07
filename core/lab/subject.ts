/** Finds a named launch, its kernel, and the files that define it. */
import path from 'node:path';
import type { Diagnostic } from '../../protocol/diagnostic';
import { listed, t } from '../../protocol/i18n';
import type { Home } from '../../protocol/lab';
import type { LabLaunch } from '../../protocol/launch';
import type { Section } from '../../protocol/sheet-schema';
import { compatibilityReplacer } from '../build/compatibility';
import { prepareBuild, type BuildRequest, type PreparedBuild } from '../build/prepare';
import type { Unit } from '../build/step';
import { readParameters } from '../source/declarators';
import { inside, textAt } from '../source/token-ranges';
import { isRelocatable } from '../devices/gpu/planner';
import { unqualifiedName } from '../kernels/demangle';
import { configure } from '../project/configured';
import type { Layer } from '../project/layers';
import { toSlashes } from '../project/macros';
import { loadProject, locateProject } from '../project/project';
import { IncludeGraph } from '../source/include-graph';
import { lineFinder } from '../source/tokens';
import { UserError } from '../user-error';
import { markedWith, parseFile, type ParsedFile } from './device-source';
import type { Item } from './items';

export interface LabRequest extends BuildRequest {
  /** May be left out if the project has only one. */
  launch?: string;
}

export interface Subject {
  build: PreparedBuild;
  name: string;
  launch: LabLaunch;
  /** The one that defines the kernel. */
  unit: Unit;
  /** The sources that are compiled as one: more than the unit's if its device code refers to other files. */
  sources: string[];
  files: ParsedFile[];
  definition: { file: ParsedFile; item: Item };
  place: Pick<Diagnostic, 'file' | 'line'>;
  parameterNames: string[];
}

/** It goes into generated code, so it may be nothing but a name and template arguments. */
const KERNEL_NAME = /^(::)?[A-Za-z_]\w*(::[A-Za-z_]\w*)* ?(<([\w :,<>+-]|\*)*>)?$/;

/** The strongest layer that has a value, or else the project's. */
export function layerWith(build: PreparedBuild, has: (section: Section) => unknown, source?: string): Layer {
  const layers = build.configured.layersOf(source);
  const own = layers.find(({ document }) => document === build.project.document) as Layer;
  return layers.findLast(({ section }) => has(section) !== undefined) ?? own;
}

export function homeIn({ project }: PreparedBuild, { document, keyPath }: Layer, keys: string[]): Home {
  const sheet = document && document !== project.document ? { sheet: document.file } : {};
  return {
    address: { folder: project.folder, configuration: null, ...sheet },
    keyPath: [...keyPath.map(String), ...keys],
  };
}

export const launchLayer = ({ build, name }: Pick<Subject, 'build' | 'name'>, field: keyof LabLaunch): Layer =>
  layerWith(build, ({ launches }) => launches?.[name]?.[field]);

export const homeOf = (subject: Pick<Subject, 'build' | 'name'>, field: keyof LabLaunch): Home =>
  homeIn(subject.build, launchLayer(subject, field), ['launches', subject.name, field]);

export const prepareForLab = (request: BuildRequest, signal?: AbortSignal): Promise<PreparedBuild> =>
  prepareBuild({ toRun: true, ...request, purpose: 'lab' }, signal);

async function filesOf(build: PreparedBuild, { settings }: Unit, sources: string[]): Promise<ParsedFile[]> {
  const graph = new IncludeGraph(
    build.index,
    settings.includeDirs,
    settings.sourceEncoding,
    compatibilityReplacer(settings, undefined, build.context.toolchain.platform),
  );
  const nodes = await Promise.all(sources.map((source) => graph.reachedFrom(source)));
  return [...new Set(nodes.flat())].map(parseFile);
}

/** `source` is a file that defines the kernel. It need not be one that the program builds. */
export async function findKernel(
  build: PreparedBuild,
  name: string,
  launch: LabLaunch,
  source?: string,
): Promise<Subject> {
  const { units } = build.context;
  const fail = (message: string, fix: string) =>
    new UserError('lab-kernel', message, { file: build.project.file, fix });
  if (!KERNEL_NAME.test(launch.kernel))
    throw fail(t`"${launch.kernel}" is not the name of a kernel.`, t`Write it as in blur, or filters::blur<float, 3>.`);
  const cuda = units.filter(({ language }) => language === 'cuda');
  const reaching = cuda.filter(({ reached }) => source === undefined || reached.includes(source));
  const alone = (file: string): Unit => ({
    ...(units[0] as Unit),
    source: file,
    language: 'cuda',
    settings: build.configured.settingsOf(file),
  });
  const qualified = launch.kernel.replace(/ ?<.*/, '').replace(/^::/, '');
  for (const unit of source !== undefined && reaching.length === 0 ? [alone(source)] : reaching) {
    const sources = [
      ...new Set([unit, ...(isRelocatable(unit) ? cuda.filter(isRelocatable) : [])].map((one) => one.source)),
    ];
    const files = await filesOf(build, unit, sources);
    const isKernel = markedWith(['__global__'], files, unit.settings.defines);
    const named = files
      .flatMap((file) => file.items.map((item) => ({ file, item })))
      .filter(({ item }) => item.body && item.names[0] === unqualifiedName(qualified) && isKernel(item));
    const definition = named.find(({ item }) => [...item.scope, item.names[0]].join('::') === qualified) ?? named[0];
    if (!definition?.item.parameters) continue;
    const {
      code,
      source: { file, text },
    } = definition.file;
    const parameterNames = readParameters(code, inside(definition.item.parameters)).map((found, index) =>
      found ? textAt(code, found.name) : `argument${index + 1}`,
    );
    const place = { file, line: lineFinder(text)(code[definition.item.parameters.first]?.offset ?? 0) };
    return { build, name, launch, unit, sources, files, definition, place, parameterNames };
  }
  throw fail(
    source
      ? t`No kernel named ${qualified} is defined in ${source}.`
      : t`No kernel named ${qualified} is defined in the project.`,
    t`Correct "kernel" in the launch ${name}.`,
  );
}

export async function findSubject(request: LabRequest, signal?: AbortSignal): Promise<Subject> {
  // In a folder with several programs, this fails until the launch has said which one.
  const early = await prepareForLab(request, signal).catch((error: unknown) => {
    // A second try at a login would ask for the password again.
    if (signal?.aborted || (error instanceof UserError && error.code.startsWith('remote-'))) throw error;
    return undefined;
  });
  const configured =
    early?.configured ?? configure(await loadProject(await locateProject(request.target), request.drafts), request);
  const names = [...configured.launches.keys()];
  const name = request.launch ?? (names.length === 1 ? names[0] : undefined) ?? '';
  const launch: LabLaunch | undefined = configured.launches.get(name);
  if (!launch) {
    throw new UserError('usage', name ? t`There is no launch named ${name}.` : t`Name a launch with --launch.`, {
      fix: names.length > 0 ? t`Choose from: ${listed(names)}.` : t`Add one with "Run in Lab" above a kernel.`,
    });
  }
  const layer = configured.layersOf().findLast(({ section }) => section.launches?.[name]?.source);
  const source = layer && path.resolve(layer.folder, toSlashes(launch.source ?? ''));
  const preferred = source ?? request.preferred;
  const build =
    early && preferred === request.preferred ? early : await prepareForLab({ ...request, preferred }, signal);
  return findKernel(build, name, launch, source);
}
