/** Divides a function's body into statements. */
import { MAX_NESTING, nestedTooDeeply, type Token } from './tokens';
import { closerOf, findTopLevel, inside, textAt, type Range } from './token-ranges';

export interface Statement extends Range {
  kind: 'block' | 'if' | 'for' | 'while' | 'do' | 'switch' | 'label' | 'simple';
  /** What is in the parentheses of a control statement. */
  header?: Range;
  /** A block's statements, a loop's body, or the branches of an `if`. */
  children: Statement[];
}

function readStatement(tokens: Token[], first: number, limit: number, depth: number): Statement {
  if (depth > MAX_NESTING) throw nestedTooDeeply();
  const innerAt = (at: number) => readStatement(tokens, at, limit, depth + 1);
  const word = textAt(tokens, first);
  if (word === '{') {
    const range = { first, last: Math.min(closerOf(tokens, first), limit) };
    return { ...range, kind: 'block', children: readStatements(tokens, inside(range), depth + 1) };
  }
  const open = first + (textAt(tokens, first + 1) === 'constexpr' ? 2 : 1);
  if ((word === 'if' || word === 'for' || word === 'while' || word === 'switch') && textAt(tokens, open) === '(') {
    const close = closerOf(tokens, open);
    const body = innerAt(close + 1);
    const hasElse = word === 'if' && body.last < limit && textAt(tokens, body.last + 1) === 'else';
    const children = hasElse ? [body, innerAt(body.last + 2)] : [body];
    return {
      first,
      last: children.at(-1)?.last ?? limit,
      kind: word,
      header: { first: open + 1, last: close - 1 },
      children,
    };
  }
  if (word === 'do') {
    const body = innerAt(first + 1);
    const close = Math.max(closerOf(tokens, body.last + 2), body.last);
    return {
      first,
      last: Math.min(close + 1, limit),
      kind: word,
      header: { first: body.last + 3, last: close - 1 },
      children: [body],
    };
  }
  const isLabel = word === 'case' || (tokens[first]?.kind === 'word' && textAt(tokens, first + 1) === ':');
  const last = findTopLevel(tokens, { first, last: limit }, isLabel ? ':' : ';') ?? limit;
  return { first, last, kind: isLabel ? 'label' : 'simple', children: [] };
}

export function readStatements(tokens: Token[], range: Range, depth = 0): Statement[] {
  const statements: Statement[] = [];
  for (let at = range.first; at <= range.last;) {
    const statement = readStatement(tokens, at, range.last, depth);
    statements.push(statement);
    at = statement.last + 1;
  }
  return statements;
}

/** Inner statements come before the ones that hold them. */
export function* allStatements(statements: Statement[]): Generator<Statement> {
  for (const statement of statements) {
    yield* allStatements(statement.children);
    yield statement;
  }
}

export const isLoop = ({ kind }: Statement): boolean => kind === 'for' || kind === 'while' || kind === 'do';

/** The three parts of a `for`, any of which may be empty. Undefined for a loop over a range. */
export function forClauses(tokens: Token[], header: Range): [Range, Range, Range] | undefined {
  const one = findTopLevel(tokens, header, ';');
  const two = one === undefined ? undefined : findTopLevel(tokens, { ...header, first: one + 1 }, ';');
  if (one === undefined || two === undefined) return undefined;
  return [
    { ...header, last: one - 1 },
    { first: one + 1, last: two - 1 },
    { ...header, first: two + 1 },
  ];
}
