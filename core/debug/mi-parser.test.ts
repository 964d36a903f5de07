import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mutationsOf } from '../../testing/mutations';
import { fixturePath } from '../../testing/project';
import { fromDevicePath, toDevicePath } from './device-paths';
import { fieldsOf, listOf, parseMiLine, quote } from './mi-parser';
import { readStack } from './stack';

const linesOf = (name: string) => readFileSync(fixturePath('debug', name), 'latin1').trimEnd().split('\n');
const [GDB, CUDA_GDB] = [linesOf('gdb-13.1.txt'), linesOf('cuda-gdb-13.0.txt')];

const fieldsIn = (lines: string[]) =>
  lines.map(parseMiLine).flatMap((record) => ('fields' in record ? record.fields : []));

/** Each stack as the user sees it. */
function stacksIn(lines: string[]): string[] {
  const stacks = fieldsIn(lines).flatMap(({ stack }) => (stack ? readStack(listOf(stack)) : []));
  return stacks.map(({ frames, inKernel }) => {
    const places = frames.filter(({ isUsers }) => isUsers).map(({ file, line }) => `${file}:${line}`);
    return `${inKernel ? 'kernel' : 'host'} ${places.join(' ')}`;
  });
}

test('reads every line that gdb and cuda-gdb wrote', () => {
  expect([...GDB, ...CUDA_GDB].filter((line) => parseMiLine(line).kind === 'other')).toEqual([]);
  expect(fieldsIn(CUDA_GDB).find((fields) => fields.exception_name)).toMatchObject({
    line: '28',
    'signal-name': 'CUDA_EXCEPTION_14',
    CudaFocus: { threadIdx: '(5,0,0)' },
    frame: { func: 'faulty', args: [{ name: 'data' }, { name: 'kind' }] },
  });
  expect(fieldsIn(GDB).map(({ bkpt }) => fieldsOf(bkpt).file)).toContain("/project/my 项目, $HOME's `x` [1]/main.cu");
});

test("leaves the runtime's and the toolkit's frames out of a stack", () => {
  expect(stacksIn(CUDA_GDB)).toEqual([19, 30, 29].map((line) => `kernel /project/sum.cu:${line}`));
  expect(stacksIn(GDB).slice(0, 3)).toEqual([19, 28, 28].map((line) => `kernel /project/sum.cu:${line}`));
});

test.for(['/home/me/cuda-course/include/a.cuh', '/home/me/cuda/include/a.cuh', '/usr/src/app/a.cu'])(
  "%s is the user's",
  (file) => {
    expect(readStack([{ file, line: '1' }]).frames[0]?.isUsers).toBe(true);
  },
);

test('takes what is cut short or nested without end for plain text', () => {
  for (const line of ['^done,value="a', '^done,a={b="1"', '~"a\\', `^done,a=${'['.repeat(100_000)}`, 'total 3'])
    expect(parseMiLine(line)).toEqual({ kind: 'other', text: `${line}\n` });
});

const piece = fc.constantFrom(
  '"',
  '\\',
  '{',
  '}',
  '[',
  ']',
  ',',
  '=',
  '\n',
  '\r',
  '\\3',
  '中',
  '😀',
  ' ',
  '7',
  '__proto__=',
);

test('no damage to a line makes it throw', () => {
  const survives = (line: string) => stacksIn([line]).length < 2;
  fc.assert(
    fc.property(mutationsOf([...GDB, ...CUDA_GDB]), (log) => log.split('\n').every(survives)),
    { seed: 8, numRuns: 3000 },
  );
});

test('any text stays one argument on one line', () => {
  const survives = (pieces: string[]) => {
    const text = pieces.join('');
    expect(quote(text)).not.toMatch(/[\r\n]/);
    expect(parseMiLine(`~${Buffer.from(quote(text)).toString('latin1')}`)).toEqual({ kind: 'console', text });
  };
  fc.assert(fc.property(fc.array(piece), survives), { seed: 8 });
});

test.for([
  ['/a/b.cu', '/a/b.cu'],
  ['/my 项/273.cu', String.raw`/my \351\241\271/273.cu`],
  ['/my 项/主.cu', String.raw`/my \351\241\271/\344\270/273.cu`],
])("%s has ptxas's own spelling in device code", ([file = '', spelled = '']) => {
  expect([toDevicePath(file), fromDevicePath(spelled), fromDevicePath(file)]).toEqual([spelled, file, file]);
});
