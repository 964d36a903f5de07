/** Finds English that a user may see and that is not a message, so cannot be translated. */
import { parseSync, Visitor, type Node } from 'oxc-parser';

const SHOWN_IN_WINDOW = /^(aria-label|title|label|caption|placeholder|tooltip|text|help|message|emptyText|alt)$/;

/** Which argument is shown, by what is called. */
const SHOWING_CALLS: [RegExp, number][] = [
  [/^(notify|UserError)$|\.(option|requiredOption|argument)$|^Option$/, 1],
  [/^(say|showStatus|InvalidArgumentError)$|\.description$/, 0],
];

/** The same in every language. */
const NAMES = /\b(Warpbench|clangd|English|dB|npy|sm_)|^"\w+": $/g;

/** Code, options and lists of names have few of these between words. */
const PROSE =
  /(^|\s)(an?|the|is|are|was|not|cannot|no|has|its?|of|to|or|and|with|by|from) [a-z]|^[A-Z][a-z]* .*[a-z]{2}\.$/i;

/** The untagged literals that an expression may come to. */
function literalsOf(node: Node | null | undefined): Node[] {
  if (node?.type === 'JSXText' || node?.type === 'Literal' || node?.type === 'TemplateLiteral') return [node];
  if (node?.type === 'JSXExpressionContainer' || node?.type === 'ParenthesizedExpression')
    return literalsOf(node.expression);
  if (node?.type === 'ConditionalExpression') return [node.consequent, node.alternate].flatMap(literalsOf);
  if (node?.type === 'BinaryExpression' && node.operator === '+') return [node.left, node.right].flatMap(literalsOf);
  return node?.type === 'LogicalExpression' ? literalsOf(node.right) : [];
}

function textsOf(node: Node): string[] {
  if (node.type === 'TemplateLiteral') return node.quasis.map(({ value }) => value.cooked ?? '');
  return 'value' in node && typeof node.value === 'string' ? [node.value] : [];
}

export interface BareTexts {
  /** Words in a place that is known to show them. */
  shown: string[];
  /** What reads as a sentence anywhere else, except in a plain `Error`, which is a bug's. */
  prose: string[];
}

export function bareTexts(file: string, source: string): BareTexts {
  const shown: (Node | null | undefined)[] = [];
  const literals: Node[] = [];
  const excused = new Set<Node>();
  const isNamed = (node: Node, name: RegExp) => name.test(source.slice(node.start, node.end).replaceAll("'", ''));
  const isWindow = /^(renderer|electron)\//.test(file);

  function visitCall({ callee, arguments: given }: { callee: Node; arguments: Node[] }): void {
    if (isNamed(callee, /^(Error|RegExp|plural)$/))
      for (const literal of given.flatMap(literalsOf)) excused.add(literal);
    for (const [name, at] of SHOWING_CALLS) if (isNamed(callee, name)) shown.push(given[at]);
  }

  new Visitor({
    JSXElement: ({ openingElement, children }) =>
      isNamed(openingElement.name, /^(pre|code)$/) || shown.push(...children),
    JSXFragment: ({ children }) => shown.push(...children),
    JSXAttribute: ({ name, value }) => isNamed(name, SHOWN_IN_WINDOW) && shown.push(value),
    Property({ key, value }) {
      excused.add(key);
      if (isNamed(key, /^fix$/) || (isWindow && isNamed(key, SHOWN_IN_WINDOW))) shown.push(value);
    },
    CallExpression: visitCall,
    NewExpression: visitCall,
    TaggedTemplateExpression: ({ quasi }) => excused.add(quasi),
    Literal: (literal) => literals.push(literal),
    TemplateLiteral: (literal) => literals.push(literal),
  }).visit(parseSync(file, source).program);

  const inShownPlaces = new Set(shown.flatMap(literalsOf));
  const elsewhere = literals.filter((literal) => !excused.has(literal) && !inShownPlaces.has(literal));
  return {
    shown: [...inShownPlaces].flatMap(textsOf).filter((text) => /[A-Za-z][a-z]/.test(text.replace(NAMES, ''))),
    prose: elsewhere.flatMap(textsOf).filter((text) => text.split('\n').some((line) => PROSE.test(line))),
  };
}
