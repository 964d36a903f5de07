import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bareTexts } from './bare-text';
import { sourceFiles } from './messages';

/** Files whose untagged prose is meant to stay English. Their errors must still be tagged. */
const ENGLISH_BY_DESIGN = [
  // They write code or settings.
  'core/build/launch-header.ts',
  'core/check/lints.ts',
  'core/compat/repairs.ts',
  'core/devices/cpu/toolkit-headers.ts',
  'core/devices/remote/settings.ts',
  'core/interop/cmake/detect.ts',
  'core/interop/cmake/export.ts',
  'core/interop/matlab/build-script.ts',
  'core/interop/python/launcher.ts',
  'core/interop/python/module.ts',
  'core/libraries/export-header.ts',
  'core/libraries/generated-file.ts',
  'core/libraries/link-library.ts',
  'electron/mac-command.ts',
  // They recognise what another program prints.
  'core/diagnostics/catalogue/runtime-errors.ts',
  'core/profile/parse-metrics.ts',
  'core/profile/profiler.ts',
  'core/sanitize/describe.ts',
  'protocol/app-start.ts',
  // Names and keywords.
  'core/interop/python/python-text.ts',
  'renderer/editor/cuda-words.ts',
];

test('the user is shown no words that are not messages', () => {
  const found = sourceFiles().flatMap((file) => {
    const { shown, prose } = bareTexts(file, readFileSync(file, 'utf8'));
    return [...shown, ...(ENGLISH_BY_DESIGN.includes(file) ? [] : prose)].map((text) => `${file}: ${text.trim()}`);
  });
  expect(found).toEqual([]);
});

test('words are found in elements, attributes, properties and notifications', () => {
  const source = `notify('info', \`Saved \${a}\`); a = { title: b ? 'Run' : t\`Stop\`, id: 'run' };
    <p className="muted" aria-label="Name">Hello<b>{c && 'Yes'} × GPU</b><code>main</code></p>`;
  expect(bareTexts('renderer/a.tsx', source).shown.toSorted()).toEqual(['Hello', 'Name', 'Run', 'Saved ', 'Yes']);
});

test('errors, advice and help are found, and so are sentences that reach them by way of a variable', () => {
  const source = `new UserError('no-gdb', 'Failed' + \`\${t\`It is gone.\`}\\n\`, { fix: 'Retry' });
    command.option('--all', 'everything'); const message = \`\${name} was not found\`; fail('Try again.');
    new Error('This is a bug.'); run('npm install --ignore-scripts'); t\`\${plural(n, '# is gone', '# are gone')}\`;`;
  expect(bareTexts('core/a.ts', source)).toEqual({
    shown: ['Failed', 'Retry', 'everything'],
    prose: [' was not found', 'Try again.'],
  });
});
