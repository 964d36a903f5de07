/** `fixtures/trace/captured` is `everything` on an H200 with CUDA 13.0, and what addr2line says of that program. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { countEvents } from '../../protocol/trace-model';
import { fixturePath, TestProject } from '../../testing/project';
import { expectEverything } from '../../testing/traces';
import { saveChromeTrace } from './chrome-trace';
import { parseLevels } from './source-lines';
import { describeSummary, summarize } from './summary';
import { readTrace } from './tracer';

const CAPTURED = fixturePath('trace', 'captured');
const levels = parseLevels(readFileSync(`${CAPTURED}/addr2line.txt`, 'utf8'));

const read = (folder = CAPTURED, snapshot?: { allocation: number; launch: number }) =>
  readTrace(
    folder,
    { readLines: () => Promise.resolve(levels), localPath: (file) => file.replace('/tmp/w', fixturePath('trace')) },
    { target: folder, snapshot },
  );

test("a GPU's trace has its events, registers, occupancy and snapshot", async () => {
  const trace = await read(CAPTURED, { allocation: 1, launch: 2 });
  expectEverything(trace);
  expect(trace.devices).toEqual([{ number: 0, name: 'NVIDIA H200', architecture: 'sm_90' }]);
  expect(trace.kernels.find(({ launches }) => launches === 2)).toMatchObject({
    name: 'scale<3>',
    registers: 16,
    occupancy: 1,
  });
  expect(trace.diagnostics[0].file).toBe(fixturePath('trace', 'everything', 'main.cu'));
  expect(Buffer.from(trace.snapshot.data).readInt32LE(0)).toBe(489);
  expect(describeSummary(summarize(trace))).toMatch(/^scale<3> +2 .* 1 +64 +272 +16 +100% +main\.cu:\d+$/m);
});

test('a file that is cut short anywhere gives what came before', async () => {
  const [whole, project] = [readFileSync(`${CAPTURED}/1-1.trace`), new TestProject()];
  let earlier = 0;
  for (let bytes = 0; bytes < whole.length; bytes += 173) {
    project.write({ '1-1.trace': whole.subarray(0, bytes) });
    const events = countEvents(await read(project.folder));
    expect(events).toBeGreaterThanOrEqual(earlier);
    earlier = events;
  }
  expect(earlier).toBeGreaterThan(40);
});

test("each process's events keep their own calls", async () => {
  const whole = readFileSync(`${CAPTURED}/1-1.trace`);
  const { launches, streams } = await read(new TestProject({ '1-1.trace': whole, '2-2.trace': whole }).folder);
  expect([launches.count, new Set(launches.call).size]).toEqual([10, 8]);
  expect(streams.map(({ number }) => number)).toEqual([0, 1, 2, 3, 4]);
});

test('a run that recorded nothing says so', async () => {
  const trace = await read(new TestProject().folder);
  expect(trace).toMatchObject({ durationNs: 0, diagnostics: [{ code: 'trace-empty' }] });
});

test('the Chrome trace has every event, in microseconds, on a named row', async () => {
  const [trace, project] = [await read(), new TestProject()];
  await saveChromeTrace(trace, project.path('trace.json'));
  const { traceEvents: events } = JSON.parse(project.read('trace.json'));
  expect(events.filter(({ ph }) => ph === 'X' || ph === 'b')).toHaveLength(countEvents(trace));
  const third = events.find(({ args }) => args?.launch === 3);
  expect(third).toMatchObject({
    name: 'fill',
    args: { grid: [2, 1, 1], source: expect.stringMatching(/main\.cu:\d+$/) },
  });
  expect(third.ts).toBeCloseTo(trace.launches.startNs[2] / 1000);
  expect(events.find(({ ph, pid, tid }) => ph === 'M' && pid === third.pid && tid === third.tid).args.name).toBe(
    'Stream 2',
  );
});
