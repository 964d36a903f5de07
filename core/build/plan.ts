import { linkMex, type MexTarget } from '../interop/matlab/mex-plan';
import { archiveLibrary, sharedLinkFlags } from '../libraries/link-library';
import { linkProgram } from './host-commands';
import { withFastLinker } from './linker';
import type { DeviceLink, DevicePlanner, PlanContext, Step } from './step';

/** The steps and all that they need, each after those it needs. */
export function withPrerequisites(steps: Step[]): Step[] {
  const ordered = new Set<Step>();
  const visit = (step: Step) => {
    if (ordered.has(step)) return;
    step.after.forEach(visit);
    ordered.add(step);
  };
  steps.forEach(visit);
  return [...ordered];
}

function lastStep(context: PlanContext, objects: Step[], link: DeviceLink, mex?: MexTarget): Step {
  const { kind } = context.settings;
  if (mex) return linkMex(context, mex, objects, link);
  if (kind === 'staticLibrary') return archiveLibrary(context, objects, link);
  const args = [...link.args, ...(kind === 'sharedLibrary' ? sharedLinkFlags(context) : [])];
  return withFastLinker(linkProgram(context, objects, { ...link, args }), context);
}

/** The last step makes the output. */
export function planBuild(context: PlanContext, device: DevicePlanner, mex?: MexTarget): Step[] {
  const objects = context.units.map((unit) => device.compile(unit));
  return withPrerequisites([lastStep(context, objects, device.link(objects), mex)]);
}
