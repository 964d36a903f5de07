import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { fuzz, survive } from '../testing/fuzz';
import { fuzzSubjects } from '../testing/fuzz-subjects';

const scratch = fs.mkdtempSync(path.join(tmpdir(), 'warpbench-test-'));
afterAll(() => fs.rmSync(scratch, { recursive: true }));
const subjects = fuzzSubjects(scratch);

test.for(Object.entries(subjects))('%s: damaged input gives a result or a message', ([, subject]) =>
  expect(fuzz(subject)).resolves.toBeUndefined(),
);

/** Each once took minutes or overflowed the stack. */
test.for([
  ['the checker', 'void f() { k<<<1, n>>>(); a<', 'int> ', '; k<<<1, n>>>(); }'],
  ['the checker', 'void f() { k', '<', ''],
  ['the rewriter', 'typedef ', 'a<', ''],
  ['the rewriter', 'typedef a<f', '__shared__ ', 'loat> b;'],
  ['the rewriter', '__global__ void k() { ', 'T *s =', '1; }'],
  ["the Lab's reader", 'int a', '-1', ''],
  ['the outline and the survey of old code', 'void f() { ', 'a::', 'k<<<1, 1>>>(); }'],
  ["ptxas's report", 'Function properties for a\n', '9', ''],
  ['a command line', '', '/W3', ''],
  ['a sweep', 'A=1', ' ', '2'],
  ['--set', 'files.', 'a.', '=1'],
])('%s copes with %j and then %j over and over', ([name = '', start, repeated = '', end]) =>
  expect(
    survive(subjects[name], `${start}${repeated.repeat(100_000 / repeated.length)}${end}`),
  ).resolves.toBeUndefined(),
);
