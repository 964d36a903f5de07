import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { testLab } from '../testing/lab';
import { hasNvcc } from '../testing/tools';

/** In GBK the comment's last byte is a backslash, which would swallow the next line. */
const COMMENT = '// 计算每个像素的颜色，然后显示结果：功能與誠';

const FILES = {
  'k.cu': String.raw`#include <stdio.h>
#include "Inner\Value.h"
#define TWICE(x) \
  (2 * (x))
${COMMENT}
__global__ void k(int *out) { out[threadIdx.x] = TWICE(VALUE) + EXTRA + __LINE__; }
int main() {
  int *out;
  cudaMallocManaged(&out, 16);
  k<<<1, 4>>>(out);
  k<<<1, 2048>>>(out);
  cudaGetLastError();
  cudaDeviceSynchronize();
  printf("结果 %d", out[3]);
  cudaFree(out);
}
`,
  '头/more/inner/value.h': `${COMMENT}\n#define VALUE 20\n`,
  'common.sheet.json': `{\n  ${COMMENT}\n  "defines": ["EXTRA=100",],\n}\n`,
  'warpbench.json': String.raw`{
  ${COMMENT}
  "sheets": [".\\common.sheet.json"],
  "sources": [".\\*.cu"],
  "includeDirs": ["$(ProjectDir)\\头\\more\\",],
  "launches": { "k": { "block": [4], "arguments": { "out": { "shape": [4] }, }, }, },
}
`,
};
const [VALUE, BAD_LAUNCH_LINE] = [146, 11];

describe.for([
  { encoding: 'utf-8', addBOM: true },
  { encoding: 'utf-16le', addBOM: true },
  { encoding: 'gbk', addBOM: false },
])('a project saved as $encoding, with CRLF, backslashes and trailing commas', ({ encoding, addBOM }) => {
  function saved() {
    const made = testLab('cpu', '', {});
    for (const [name, text] of Object.entries(FILES))
      made.project.write({ [name]: iconv.encode(text.replaceAll('\n', '\r\n'), encoding, { addBOM }) });
    return made;
  }
  const atBadLaunch = { file: expect.stringMatching(/k\.cu$/), line: BAD_LAUNCH_LINE, severity: 'error' };

  test('runs, and is traced to the right line', async () => {
    const { project } = saved();
    expect(await project.cli(['run', '.', '--device=cpu'])).toMatchObject({ status: 0, stdout: `结果 ${VALUE}` });
    const { stdout } = await project.cli(['trace', '.', '--device=cpu', '--json']);
    expect(JSON.parse(stdout).diagnostics).toContainEqual(expect.objectContaining(atBadLaunch));
  });

  test.skipIf(!hasNvcc)('is checked', async () => {
    const { diagnostics } = JSON.parse((await saved().project.cli(['check', '.', '--json'])).stdout);
    expect(diagnostics.filter(({ severity }) => severity === 'error')).toMatchObject([atBadLaunch]);
  });

  test('runs in the Lab', async () => {
    expect(await saved().load()).toMatchObject({ problem: undefined, values: Array(4).fill(VALUE) });
  });
});
