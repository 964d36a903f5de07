import { expect, test } from 'vitest';
import { expressionAt } from './expression-at';

test.for([
  ['int i = thread|Idx.x;', 'threadIdx'],
  ['int i = threadIdx.|x;', 'threadIdx.x'],
  ['s[i + 1]->ra|dius = 2;', 's[i + 1]->radius'],
  ['data[o|ffset]', 'offset'],
  ['s[i++].ra|dius', undefined],
  ['next().ra|dius', undefined],
  ['ju|lia(x, y)', undefined],
  ['x = 1.5|f;', undefined],
  ['x = 1; // the |x', undefined],
])('%s gives %s', ([marked = '', text]) => {
  expect(expressionAt(marked.replace('|', ''), marked.indexOf('|'))?.text).toBe(text);
});
