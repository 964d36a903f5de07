import { readFileSync } from 'node:fs';
import { parseSync, Visitor, type Node } from 'oxc-parser';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';

const SHOWN_PROPERTY = /^(aria-label|title|label|caption|placeholder|tooltip|text|help|message|emptyText|alt)$/;

/** The same in every language. */
const NAMES = /\b(Warpbench|clangd|English|dB|npy|sm_)/g;

/** The untagged texts that an expression may come to. */
function textsOf(node: Node | null | undefined): string[] {
  if (node?.type === 'JSXText' || node?.type === 'Literal') return typeof node.value === 'string' ? [node.value] : [];
  if (node?.type === 'TemplateLiteral') return node.quasis.map(({ value }) => value.raw);
  if (node?.type === 'JSXExpressionContainer' || node?.type === 'ParenthesizedExpression')
    return textsOf(node.expression);
  if (node?.type === 'ConditionalExpression') return [node.consequent, node.alternate].flatMap(textsOf);
  return node?.type === 'LogicalExpression' ? textsOf(node.right) : [];
}

function bareTexts(file: string, source: string): string[] {
  const shown: (Node | null | undefined)[] = [];
  const isNamed = (node: Node, name: RegExp) => name.test(source.slice(node.start, node.end).replaceAll("'", ''));
  new Visitor({
    JSXElement: ({ openingElement, children }) =>
      isNamed(openingElement.name, /^(pre|code)$/) || shown.push(...children),
    JSXFragment: ({ children }) => shown.push(...children),
    JSXAttribute: ({ name, value }) => isNamed(name, SHOWN_PROPERTY) && shown.push(value),
    Property: ({ key, value }) => isNamed(key, SHOWN_PROPERTY) && shown.push(value),
    CallExpression: (call) => isNamed(call.callee, /^notify$/) && shown.push(call.arguments[1]),
  }).visit(parseSync(file, source).program);
  return shown.flatMap(textsOf).filter((text) => /[A-Za-z][a-z]/.test(text.replace(NAMES, '')));
}

test('the window shows no words that are not messages', () => {
  const files = globSync('{renderer,electron}/**/*.{ts,tsx}', { ignore: '**/*.test.ts' });
  const found = files.flatMap((file) =>
    bareTexts(file, readFileSync(file, 'utf8')).map((text) => `${file}: ${text.trim()}`),
  );
  expect(found).toEqual([]);
});

test('words are found in elements, attributes, properties and notifications', () => {
  const source = `notify('info', \`Saved \${a}\`); a = { title: b ? 'Run' : t\`Stop\`, id: 'run' };
    <p className="muted" aria-label="Name">Hello<b>{c && 'Yes'} × GPU</b><code>main</code></p>`;
  expect(bareTexts('a.tsx', source).toSorted()).toEqual(['Hello', 'Name', 'Run', 'Saved ', 'Yes']);
});
