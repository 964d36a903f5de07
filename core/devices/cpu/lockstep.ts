/**
 * Threads here take turns, where a GPU runs a warp's lanes together. Code that counts on that shows it with
 * `volatile`, an atomic in a loop or an exchange through memory, and gets points at which a thread lets the others
 * catch up.
 */
import type { DeviceFunction } from './device-code';
import { declaredBy, readDeclarator } from '../../source/declarators';
import type { PlacedToken } from '../../source/preprocessed';
import { siteOf, type Rewrite } from './rewrite';
import { allStatements, forClauses, isLoop, readStatements, type Statement } from '../../source/statements';
import {
  holds,
  indexesIn,
  inside,
  isAssignment,
  splitAtCommas,
  textAt,
  textsIn,
  topLevel,
  type Range,
} from '../../source/token-ranges';

/** The names declared with `volatile`, or with a type that was named for it, in a range. */
export function volatileNames(tokens: PlacedToken[], range: Range, inherited: Set<string> = new Set()): Set<string> {
  const names = new Set(['volatile', ...inherited]);
  for (const at of indexesIn(range)) {
    const isAlias =
      textAt(tokens, at) === 'volatile' && textAt(tokens, at - 1) === '=' && textAt(tokens, at - 3) === 'using';
    if (isAlias) names.add(textAt(tokens, at - 2));
    if (!names.has(textAt(tokens, at))) continue;
    let last = range.last;
    for (const end of topLevel(tokens, { ...range, first: at })) {
      if (!/^[;){]$/.test(textAt(tokens, end))) continue;
      last = end - 1;
      break;
    }
    const isType =
      textAt(tokens, at) === 'volatile' || tokens[at + 1]?.kind === 'word' || /^[;{}(,]$/.test(textAt(tokens, at - 1));
    if (!isType) continue;
    // In `int volatile *p` the type came first.
    const hasType = textAt(tokens, at) === 'volatile' && /^[*&]$/.test(textAt(tokens, at + 1));
    const parts = splitAtCommas(tokens, { first: at, last });
    for (const [index, part] of (textAt(tokens, last + 1) === ';' ? parts : parts.slice(0, 1)).entries()) {
      if (index === 0 && textAt(tokens, at) !== 'volatile' && !/^(\w+|[*&])$/.test(textAt(tokens, at + 1))) break;
      const declarator = readDeclarator(tokens, part, index > 0 || hasType) ?? readDeclarator(tokens, part, true);
      if (declarator && textAt(tokens, last + 1) !== '{') names.add(textAt(tokens, declarator.name));
    }
  }
  return names;
}

/**
 * The functions with callees before their callers, each with what to add to its doubled token indexes to make positions
 * in that order. Lanes in a call then go before those that wait after it, wherever the callee is written.
 */
export function calleesFirst(tokens: PlacedToken[], functions: DeviceFunction[]): Map<DeviceFunction, number> {
  const byName = new Map<string | undefined, DeviceFunction[]>();
  for (const code of functions) byName.set(code.name, [...(byName.get(code.name) ?? []), code]);
  const origins = new Map<DeviceFunction, number>();
  let next = 0;
  function place(codes: DeviceFunction[] = []): void {
    for (const code of codes) {
      byName.delete(code.name);
      for (const text of textsIn(tokens, code.body ?? code)) place(byName.get(text));
      origins.set(code, next - 2 * code.first);
      next += 2 * (code.last - code.first + 2);
    }
  }
  for (const name of byName.keys()) place(byName.get(name));
  return origins;
}

const TAKES_LOCK = /^atomic(CAS|Exch)/;

export interface LockstepFacts {
  /** What `volatileNames` finds outside functions. */
  outerNames: Set<string>;
  /** What `findExchanges` gives. */
  exchanges: Set<number>;
  /** The functions so far that have a point. */
  steppingFunctions: Set<string>;
}

/** Adds the points to one function, and records the tokens that have one in `waiting`. */
export function addWaitingPoints(
  rewrite: Rewrite,
  code: DeviceFunction,
  origin: number,
  facts: LockstepFacts,
  waiting: Set<number>,
): void {
  const { outerNames, exchanges, steppingFunctions } = facts;
  const { tokens } = rewrite;
  if (!code.body) return;
  const names = volatileNames(tokens, code, outerNames);
  const mentions = (range: Range, test: (text: string) => boolean) => textsIn(tokens, range).some(test);
  const isVolatile = (text: string) => names.has(text);
  const steps = (text: string) => steppingFunctions.has(text);
  const hasExchange = [...exchanges].some((at) => holds(code, at));
  if (!hasExchange && !mentions(code.body, (text) => isVolatile(text) || steps(text) || text.startsWith('atomic')))
    return;
  const converging: number[] = [];

  // Positions are doubled token indexes, so that the point after a statement comes after the one inside it.
  function stepTogether({ first, last }: Statement): void {
    if (/^(return|typedef|using|static|extern|__shared__|asm|constexpr)$/.test(textAt(tokens, first))) return;
    const expression = { first, last: last - 1 };
    const level = [...topLevel(tokens, expression)];
    const assignment = level.findLast((at) => isAssignment(tokens, at));
    const isDeclaration = declaredBy(tokens, expression).length > 0;
    const readsVolatile = assignment !== undefined && mentions({ first: assignment, last }, isVolatile);
    if (isDeclaration && !readsVolatile && !exchanges.has(first)) return;
    // `auto *view = (volatile int *)memory` makes another volatile name.
    if (textAt(tokens, first) === 'auto' && readsVolatile)
      for (const { name } of declaredBy(tokens, expression)) names.add(textAt(tokens, name));
    const isOneValue = !level.some(
      (at) => /^[,?{]$/.test(textAt(tokens, at)) && (textAt(tokens, at) !== '?' || at < (assignment ?? 0)),
    );
    // A null pointer would lose its meaning as an argument.
    const isConstant = assignment === last - 2 && /^(0|__null)$/.test(textAt(tokens, last - 1));
    const isSplit = !isDeclaration && assignment !== undefined && isOneValue && !isConstant;
    if (isSplit) {
      rewrite.append(assignment, ` ::warpbench::cpu::afterWarpReads(${origin + 2 * last}, `);
      rewrite.prepend(last, ')');
    }
    rewrite.append(last, ` ::warpbench::cpu::converge(${origin + 2 * last + 1});`);
    // Every lane must have tested the conditions around a statement before any lane carries it out.
    if (!isDeclaration)
      enclose({ first, last }, isSplit ? '' : `::warpbench::cpu::converge(${origin + 2 * first + 1}); `);
    converging.push(last);
  }

  /** Lanes that skipped a call wait for those that made it. */
  function rejoinAfter(statement: Statement): void {
    enclose(statement, '', ` ::warpbench::cpu::converge(${origin + 2 * statement.last + 2});`);
    converging.push(statement.last);
  }

  function enclose({ first, last }: Range, opening = '', closing = ''): void {
    rewrite.prepend(first, `{ ${opening}`);
    rewrite.append(last, `${closing} }`);
  }

  function rewriteLoop(loop: Statement, body: Statement, header: Range): void {
    const clauses = loop.kind === 'for' ? forClauses(tokens, header) : undefined;
    const condition = clauses?.[1] ?? header;
    const isCounted = clauses !== undefined && clauses[2].first <= clauses[2].last;
    const mayWait =
      mentions(condition, (text) => isVolatile(text) || text.startsWith('atomic')) ||
      (!isCounted && mentions(body, (text) => isVolatile(text) || TAKES_LOCK.test(text)));
    // Without this, a lane that skips the work of one round would join the others in the next.
    const holdsPoint = converging.some((at) => at >= body.first && at <= body.last);
    if (!mayWait && !holdsPoint) return;
    const place = tokens[loop.first] as PlacedToken;
    enclose(
      body,
      mayWait ? `::warpbench::cpu::poll(${siteOf(place)}); ` : '',
      holdsPoint && !mayWait ? ` ::warpbench::cpu::converge(${origin + 2 * body.last + 2});` : '',
    );
    waiting.add(loop.first);
  }

  const statements = [...allStatements(readStatements(tokens, inside(code.body)))];
  const isElse = ({ first }: Statement) => textAt(tokens, first - 1) === 'else';
  for (const statement of statements) {
    const [body] = statement.children;
    if (statement.kind === 'simple' && (exchanges.has(statement.first) || mentions(statement, isVolatile)))
      stepTogether(statement);
    else if (statement.kind === 'if' && !isElse(statement) && mentions(statement, steps)) rejoinAfter(statement);
    else if (isLoop(statement) && body && statement.header) rewriteLoop(statement, body, statement.header);
  }
  for (const at of converging) waiting.add(at);
  if (code.name && (converging.length > 0 || mentions(code.body, steps))) steppingFunctions.add(code.name);
}
