import { formatCommand } from '../process/quoting';
import type { Step } from './step';

/** What a step runs, as a user would type it in the work folder. */
export function commandLines(step: Step, platform: NodeJS.Platform): string[] {
  return [
    ...step.actions.map((action) => ('run' in action ? `# ${action.description}` : formatCommand(action, platform))),
    ...Object.entries(step.files ?? {}).map(([name, text]) => `# ${name}: ${text.trim().replaceAll('\n', ' ')}`),
  ];
}
