/** What a build makes, where it goes, and what it is linked with. */
import path from 'node:path';
import type { Device } from '../../protocol/build';
import { t } from '../../protocol/i18n';
import type { BuildRequest } from '../build/prepare';
import { plainName } from '../build/staging';
import { chooseWorkFolder } from '../build/work-folder';
import { findMexTarget, mexAdditions, mexFileName, type MexTarget } from '../interop/matlab/mex-plan';
import type { Configured } from '../project/configured';
import type { Project } from '../project/project';
import type { Toolchain } from '../toolchain/toolchain';
import { UserError } from '../user-error';
import { withAdditions } from './additions';
import { exportHeaders, linkAdditions, sourceAdditions } from './dependencies';
import { outputFileName, targetName } from './output-names';
import { loadReferences, type Reference } from './references';

export interface Circumstances {
  request: BuildRequest;
  toolchain: Toolchain;
  device: Device;
}

export interface Target {
  project: Project;
  /** With what the kind, the packages and the references add. */
  configured: Configured;
  references: Reference[];
  /** Generated headers, by name. */
  headers: Record<string, string>;
  mex?: MexTarget;
}

/** A referenced project is built as its dependant is: for the same device, and into the same build folder. */
export function referenceRequest(
  { request, toolchain }: Omit<Circumstances, 'device'>,
  reference: Reference,
): BuildRequest {
  const { device, toRun, buildDir, watcher, rebuild } = request;
  return {
    target: reference.project.file,
    ...reference.options,
    device,
    toRun,
    buildDir,
    watcher,
    rebuild,
    toolchain,
  };
}

/** `main` is the source with a main function, when the project does not list its sources. */
export function placeOf(
  { request, toolchain: { platform }, device }: Circumstances,
  { project, configured: { settings, configuration }, mex }: Pick<Target, 'project' | 'configured' | 'mex'>,
  main?: string,
): { name: string; workDir: string; output: string } {
  const { kind } = settings;
  const ownMain = kind === 'executable' || project.entry ? main : undefined;
  const name = targetName(project, settings, ownMain);
  const buildDir = request.buildDir === undefined ? undefined : path.resolve(request.buildDir);
  const identity = [
    project.file,
    ownMain,
    configuration,
    device.kind,
    request.overrides ?? [],
    buildDir,
    request.purpose,
  ];
  if (request.watcher === 'sanitize' && device.kind === 'cpu') identity.push('sanitize');
  if (device.host) identity.push(device.host);
  const workDir = chooseWorkFolder(plainName(name, identity), buildDir);
  const file = mex
    ? mexFileName(name, mex, platform)
    : outputFileName(name, kind === 'mex' ? 'sharedLibrary' : kind, platform);
  return { name, workDir, output: path.join(buildDir ?? path.join(workDir, 'bin'), file) };
}

export async function resolveTarget(
  circumstances: Circumstances,
  project: Project,
  written: Configured,
): Promise<Target> {
  const { request, toolchain, device } = circumstances;
  const { settings } = written;
  const isForCpu = device.kind === 'cpu';
  if (settings.kind === 'mex' && device.host) {
    throw new UserError('usage', t`A MEX file is built for the MATLAB or Octave of this machine.`, {
      fix: t`Choose a device of this machine.`,
    });
  }
  const references = await loadReferences(project, written, { ...request, toolkitRoot: toolchain.toolkit?.root });
  const mex = settings.kind === 'mex' ? await findMexTarget(settings, toolchain, project.folder, !isForCpu) : undefined;
  const outputOf = (reference: Reference) =>
    placeOf({ ...circumstances, request: referenceRequest(circumstances, reference) }, reference).output;
  const configured = withAdditions(written, [
    ...linkAdditions(references, outputOf),
    ...(await sourceAdditions({ project, configured: written }, references, { ...toolchain, isForCpu })),
    ...(mex ? [await mexAdditions(mex.host, toolchain.environment)] : []),
  ]);
  return { project, configured, references, headers: exportHeaders(project, written, references), mex };
}
