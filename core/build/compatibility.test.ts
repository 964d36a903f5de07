import { expect, it } from 'vitest';
import { TestProject } from '../../testing/project';
import { resolveSettings } from '../project/resolve';
import { SourceIndex } from '../source/source-index';
import { Staging } from './staging';

it.for(['linux', 'win32'] as const)('supplies conio.h according to the machine that compiles: %s', async (platform) => {
  const project = new TestProject({ 'main.c': '#include <conio.h>\nint main() { return getch(); }' });
  const settings = resolveSettings([], { configuration: null, builtIns: {}, environment: {} });
  const staging = new Staging(new SourceIndex(), project.path('work'), undefined, {}, platform);
  await staging.stage(project.path('main.c'), settings);
  expect(staging.notes.join().includes('conio.h')).toBe(platform === 'linux');
});
