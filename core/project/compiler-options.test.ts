import { expect, test } from 'vitest';
import { splitOptions } from './compiler-options';

const read = (line: string) =>
  splitOptions(line.split(' '), ['-D', '-I', '-l', '-include', '-std']).map(({ name, value }) => `${name}|${value}`);

test.for(['-DA=1', '-D A=1', '-D=A=1', '--define-macro A=1', '--define-macro=A=1'])('%s defines A', (line) => {
  expect(read(`${line} -O2`)).toEqual(['-D|A=1', '|-O2']);
});

test.for(['-lineinfo', '-include-pch', '-stdlib=libc++', '-Lfolder', 'a=b'])('%s is left alone', (word) => {
  expect(read(word)).toEqual([`|${word}`]);
});
