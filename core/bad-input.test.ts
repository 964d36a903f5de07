import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { fuzz } from '../testing/fuzz';
import { fuzzSubjects } from '../testing/fuzz-subjects';

const scratch = fs.mkdtempSync(path.join(tmpdir(), 'warpbench-test-'));
afterAll(() => fs.rmSync(scratch, { recursive: true }));
const subjects = fuzzSubjects(scratch);

test.for(Object.entries(subjects))('%s: damaged input gives a result or a message', ([, subject]) =>
  expect(fuzz(subject)).resolves.toBeUndefined(),
);
