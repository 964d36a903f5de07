/** The last step of a library's build. */
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { fitted, usesMsvc } from '../build/host-commands';
import type { DeviceLink, PlanContext, Step, Task, Unit } from '../build/step';
import { linkerOf } from '../toolchain/msvc/flags';
import { findTool } from '../toolchain/own-tools';
import { exportHeaderName } from './export-header';
import { unlinkedTwinOf } from './output-names';

/**
 * A library that marks its interface exports nothing else, as on Windows. One that marks nothing exports everything.
 * Even a static library is position independent, so that it can end up in a shared one.
 */
export function withLibraryFlags(units: Unit[], name: string): Unit[] {
  const header = exportHeaderName(name);
  const marksInterface = units.some(({ outsideIncludes }) => outsideIncludes.includes(header));
  return units.map((unit) => {
    const { settings } = unit;
    const hidden = marksInterface && settings.kind === 'sharedLibrary' ? ['-fvisibility=hidden'] : [];
    return {
      ...unit,
      settings: { ...settings, 'host.extraFlags': ['-fPIC', ...hidden, ...settings['host.extraFlags']] },
    };
  });
}

/** What makes the link of a program that of a shared library or a MEX file. */
export function sharedLinkFlags(context: PlanContext): string[] {
  const { settings, output, toolchain, sanitize } = context;
  if (usesMsvc(context)) return ['/DLL', ...(settings.kind === 'mex' ? ['/EXPORT:mexFunction'] : [])];
  const toLinker = (...args: string[]) => args.flatMap((argument) => ['-Xlinker', argument]);
  const file = path.basename(output);
  if (toolchain.platform === 'darwin')
    return ['-shared', ...toLinker('-install_name', `@rpath/${file}`, '-rpath', '@loader_path')];
  // A missing function is an error now, and not when somebody loads the library.
  return ['-shared', ...toLinker('-soname', file, '-rpath', '$ORIGIN'), ...(sanitize ? [] : ['-Wl,--no-undefined'])];
}

function archive(context: PlanContext, output: string, members: Step[]): Pick<Step, 'files' | 'actions'> {
  const { host } = context.toolchain;
  const [objects, responseFile] = [members.map((step) => step.output), `archive-${members.length}.rsp`];
  if (usesMsvc(context)) {
    // The linker is the librarian too, when told so first.
    const { files, actions } = fitted(
      linkerOf(host.program),
      ['/NOLOGO', `/OUT:${output}`, ...objects],
      responseFile,
      'link',
    );
    return {
      files,
      actions: actions.map((action) => ('args' in action ? { ...action, args: ['/lib', ...action.args] } : action)),
    };
  }
  const archiver = findTool(context.toolchain, ['ar', 'llvm-ar'], [path.dirname(host.program)]) ?? 'ar';
  return fitted(archiver, ['qcs', output, ...objects], responseFile, 'gcc');
}

/**
 * The archive holds the device link's object too, so a linker that knows nothing of CUDA can use it. nvlink takes
 * nothing from such an archive, so a second one without that object serves programs that call its device functions.
 */
export function archiveLibrary(context: PlanContext, objects: Step[], device: DeviceLink): Step {
  const { output } = context;
  const [after, twin] = [[...objects, ...device.steps], unlinkedTwinOf(output)];
  const isLinked = device.steps.some(({ label }) => label === 'device link');
  const archives = [...(isLinked ? [archive(context, twin, objects)] : []), archive(context, output, after)];
  const startAfresh: Task = {
    description: 'Remove the earlier archive, whose members would be kept',
    run: () => Promise.all([output, twin].map((file) => rm(file, { force: true }))).then(() => ({ ok: true, log: '' })),
  };
  const files = Object.fromEntries(archives.flatMap((one) => Object.entries(one.files ?? {})));
  return {
    label: 'archive',
    files,
    actions: [startAfresh, ...archives.flatMap(({ actions }) => actions)],
    output,
    alsoMakes: [twin],
    inputs: [],
    after,
  };
}
