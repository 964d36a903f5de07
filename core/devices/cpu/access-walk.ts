/** Follows a kernel through the functions that it calls, and pairs the uses of memory that no barrier parts. */
import { WARP_SIZE } from '../../../protocol/architectures';
import type { Declaration } from '../../source/declarations';
import { declaredBy, readParameters } from '../../source/declarators';
import { forClauses, isLoop, readStatements, type Statement } from '../../source/statements';
import {
  closerOf,
  endsOperand,
  findTopLevel,
  indexesIn,
  inside,
  isAssignment,
  isMember,
  splitAtCommas,
  textAt,
  textsIn,
  type Range,
} from '../../source/token-ranges';
import type { Token } from '../../source/tokens';
import type { Access, Pair, SharedFacts } from './accesses';
import { isAssigned, isStep, namesIn } from './expressions';
import { listed, templateEnd } from './operands';

interface Variable {
  /** What stands for it in an index. */
  key: string[];
  /** For memory that is followed, or a pointer or reference to it. */
  place?: Pick<Access, 'memory' | 'isGlobal' | 'index'>;
  isPointer?: boolean;
}

type Scope = Map<string, Variable>;
type Pending = Map<string, Access>;

const BARRIER = /^(__syncthreads\w*|__syncwarp|sync|__\w+_sync)$/;
/** Keeps the walk short when calls and loops nest deeply. */
const MAX_STATEMENTS = 20_000;
const MAX_KEY_TOKENS = 40;

class Walk {
  readonly pairs: Pair[] = [];
  private pending: Pending = new Map();
  private only: Access['only'];
  private readonly callers: Declaration[] = [];
  /** The keys that differ from lane to lane. */
  private readonly laneKeys = new Set(['threadIdx@x']);
  private readonly stridedKeys = new Set<string>();
  private statementCount = 0;

  constructor(
    private readonly tokens: Token[],
    private readonly facts: SharedFacts,
  ) {}

  call(callee: Declaration, values: Variable[]): void {
    const { tokens } = this;
    if (!callee.body || !callee.parameters || this.callers.includes(callee)) return;
    const scope: Scope = new Map(
      this.facts.outerNames.map((memory) => [memory, { key: [memory], place: { memory, index: [] } }]),
    );
    for (const [position, parameter] of readParameters(tokens, inside(callee.parameters)).entries()) {
      if (parameter) scope.set(textAt(tokens, parameter.name), this.bind(parameter, parameter.name, values[position]));
    }
    this.callers.push(callee);
    for (const statement of readStatements(tokens, inside(callee.body))) this.visit(statement, scope);
    this.callers.pop();
  }

  private bind(declarator: Range, name: number, value?: Variable): Variable {
    const texts = textsIn(this.tokens, declarator);
    const key = [`${textAt(this.tokens, name)}@${name}`];
    if (texts.includes('*') || texts.includes('[')) return { key, place: value?.place, isPointer: true };
    if (texts.includes('&')) return { key, place: value?.place };
    return texts.includes('auto') && value?.isPointer ? value : { key: value?.key.length === 1 ? value.key : key };
  }

  private visit(statement: Statement, outer: Scope): void {
    const { kind, header, children, first, last } = statement;
    if (++this.statementCount > MAX_STATEMENTS) return;
    if (kind === 'simple') return this.evaluate({ first, last: last - 1 }, first, outer);
    const scope = new Map(outer);
    const clauses = header && forClauses(this.tokens, header);
    if (clauses) this.evaluate(clauses[0], first, scope);
    for (let round = isLoop(statement) ? 2 : 1; round > 0; round--) {
      if (header) this.evaluate(clauses?.[1] ?? header, first, scope, false);
      if (kind === 'if') this.branch(statement, scope);
      else for (const child of children) this.visit(child, scope);
    }
  }

  private branch({ first, header, children: [taken, otherwise] }: Statement, scope: Scope): void {
    const [before, outerOnly] = [new Map(this.pending), this.only];
    const test = header ? this.keyOf(header, scope).join(' ') : '';
    const [, name, value = '0'] = /^(\S+) = = (\d+)(?: & & [^|]*)?$/.exec(test) ?? /^! (\S+)$/.exec(test) ?? [];
    if (name && this.laneKeys.has(name)) this.only = { statement: first, name, value };
    if (taken) this.visit(taken, new Map(scope));
    const after = this.pending;
    [this.pending, this.only] = [before, outerOnly];
    if (otherwise) this.visit(otherwise, new Map(scope));
    this.pending = new Map([...this.pending, ...after]);
  }

  private keyOf(range: Range, scope: Scope): string[] {
    const key = [];
    for (let at = range.first; at <= range.last; at++) {
      const text = textAt(this.tokens, at);
      if (text === 'threadIdx') key.push(`threadIdx@${textAt(this.tokens, (at += 2))}`);
      else key.push(...((isMember(this.tokens, at) ? undefined : scope.get(text)?.key) ?? [text]));
    }
    return key;
  }

  /** The last token of a name with its subscripts and members, and what chooses the element. */
  private elementAt(name: number, scope: Scope): { last: number; index: string[] } {
    const index = [];
    let last = name;
    for (; /^(\[|\.|->)$/.test(textAt(this.tokens, last + 1));) {
      const end = textAt(this.tokens, last + 1) === '[' ? closerOf(this.tokens, last + 1) : last + 2;
      if (textAt(this.tokens, last + 1) === '[')
        index.push(...this.keyOf({ first: last + 2, last: end - 1 }, scope), ';');
      last = end;
    }
    return { last, index };
  }

  /** What an argument or an initializer is, or points into. */
  private valueOf(range: Range, scope: Scope): Variable {
    const name = namesIn(this.tokens, range).find((at) => scope.get(textAt(this.tokens, at))?.place);
    const place = name === undefined ? undefined : scope.get(textAt(this.tokens, name))?.place;
    if (name === undefined || !place) return { key: this.keyOf(range, scope) };
    const { last, index } = this.elementAt(name, scope);
    const offset = textAt(this.tokens, last + 1) === '+' ? this.keyOf({ ...range, first: last + 2 }, scope) : [];
    const isPointer = textAt(this.tokens, name - 1) === '&' || (last === name && !this.isScalar(name, scope));
    return { key: [], place: { ...place, index: [...place.index, ...index, ...offset] }, isPointer };
  }

  private isScalar(name: number, scope: Scope): boolean {
    return (
      !scope.get(textAt(this.tokens, name))?.isPointer && !this.facts.outerNames.includes(textAt(this.tokens, name))
    );
  }

  private evaluate(range: Range, statement: number, scope: Scope, mayDeclare = true): void {
    const { tokens } = this;
    const declarators = mayDeclare ? declaredBy(tokens, range) : [];
    if (declarators.length === 0) return this.use(range, statement, scope);
    const isShared = textsIn(tokens, range).includes('__shared__');
    for (const { first, name, initializer, last } of declarators) {
      const memory = textAt(tokens, name);
      const value = initializer === undefined ? undefined : { first: initializer + 1, last };
      if (value) this.use(value, statement, scope);
      const bound = this.bind({ first, last: name }, name, value && this.valueOf(value, scope));
      // A copy of a number may go its own way.
      const variable = bound.place ? bound : { key: [`${memory}@${name}`], isPointer: bound.isPointer };
      const source = value ? this.keyOf(value, scope) : [];
      const isOfLane = source.some((key) => this.laneKeys.has(key)) && !source.some((key) => /^[/<>?[]$/.test(key));
      if (isOfLane) this.laneKeys.add(`${memory}@${name}`);
      if (isOfLane && source.includes('*') && !source.some((key) => /^(blockIdx|threadIdx@[yz])$/.test(key)))
        this.stridedKeys.add(`${memory}@${name}`);
      const isArray = textAt(tokens, name + 1) === '[';
      scope.set(memory, isShared ? { key: [memory], place: { memory, index: [] }, isPointer: isArray } : variable);
    }
  }

  private use(range: Range, statement: number, scope: Scope): void {
    const { tokens } = this;
    const names = namesIn(tokens, range);
    for (const at of names) if (isStep(tokens, at - 2)) this.step(at, range, scope);
    const found = names.flatMap((at) => this.accessesAt(at, statement, scope));
    for (const access of found) if (access.kind === 'read') this.record(access);
    for (const at of indexesIn(range)) {
      if (tokens[at]?.kind !== 'word') continue;
      const open = (templateEnd(tokens, at + 1) ?? at) + 1;
      if (textAt(tokens, open) !== '(') continue;
      if (BARRIER.test(textAt(tokens, at))) this.pending = new Map();
      const callees = this.facts.functions.get(textAt(tokens, at)) ?? [];
      const list =
        callees.length > 0 ? splitAtCommas(tokens, { first: open + 1, last: closerOf(tokens, open) - 1 }) : [];
      const values = list.map((own) => this.valueOf(own, scope));
      for (const callee of callees) this.call(callee, values);
    }
    for (const access of found) if (access.kind !== 'read') this.record(access);
    for (const at of names) if (!isStep(tokens, at - 2)) this.step(at, range, scope);
    const target = scope.get(textAt(tokens, range.first));
    if (!target || findTopLevel(tokens, range, '=') !== range.first + 1 || !isAssignment(tokens, range.first + 1))
      return;
    if (target.isPointer) target.place = this.valueOf({ ...range, first: range.first + 2 }, scope).place;
    else target.key = [`${textAt(tokens, range.first)}@${range.first}`];
  }

  /** After `i++` or `i ^= 1`, a lane's `i` may be what another's was. After `i += stride` it is still its own. */
  private step(at: number, range: Range, scope: Scope): void {
    const { tokens } = this;
    const variable = scope.get(textAt(tokens, at));
    if (!variable?.key.some((key) => this.laneKeys.has(key)) || !isAssigned(tokens, at)) return;
    const isByOne = isStep(tokens, at - 2) || isStep(tokens, at + 1);
    const sign = textAt(tokens, isStep(tokens, at - 2) ? at - 1 : at + 1);
    const [rest = range] = listed(tokens, { ...range, first: at + 3 });
    const amount = isByOne ? ['1'] : this.keyOf(rest, scope);
    const isStride = sign === '+' && !(Number(amount.join('')) < WARP_SIZE);
    if (sign !== '=' && !isStride) variable.key = [...variable.key, sign, ...amount].slice(0, MAX_KEY_TOKENS);
  }

  private accessesAt(at: number, statement: number, scope: Scope): Access[] {
    const { tokens } = this;
    const variable = scope.get(textAt(tokens, at));
    if (!variable?.place || (/^[(<]$/.test(textAt(tokens, at + 1)) && !this.isScalar(at, scope))) return [];
    const { last, index } = this.elementAt(at, scope);
    const unary = endsOperand(tokens, at - 2) && at - 1 !== statement ? '' : textAt(tokens, at - 1);
    const isStrided = index.length === 2 && this.stridedKeys.has(index[0] ?? '');
    const access = {
      ...variable.place,
      isStrided,
      index: [...variable.place.index, ...index],
      statement,
      only: this.only,
    };
    const callee = textAt(tokens, at - (unary === '&' ? 3 : 2));
    if (callee.startsWith('atomic')) return [{ ...access, kind: 'atomic' }];
    if (unary === '&' || (variable.isPointer && last === at && unary !== '*')) return [];
    const after = textsIn(tokens, { first: last + 1, last: last + 3 }).join('');
    const isChanged =
      isStep(tokens, last + 1) ||
      isStep(tokens, at - 2) ||
      /^([-+*/%&|^]|<<|>>)=/.test(after) ||
      isAssignment(tokens, last + 1);
    return [{ ...access, kind: isChanged ? 'write' : 'read' }];
  }

  private record(access: Access): void {
    const identity = `${access.kind} ${access.memory} ${access.statement} ${access.index.join(' ')}`;
    for (const earlier of this.pending.values()) {
      const isHarmless = earlier.kind === access.kind && access.kind !== 'write';
      if (earlier.memory === access.memory && !isHarmless) this.pairs.push([earlier, access]);
    }
    this.pending.set(identity, access);
  }
}

export function unpartedAccesses(
  tokens: Token[],
  kernel: Declaration,
  facts: SharedFacts,
  followsGlobal: boolean,
): Pair[] {
  const walk = new Walk(tokens, facts);
  const parameters = followsGlobal && kernel.parameters ? splitAtCommas(tokens, inside(kernel.parameters)) : [];
  walk.call(
    kernel,
    parameters.map((_, position) => ({ key: [], place: { memory: `#${position}`, isGlobal: true, index: [] } })),
  );
  return walk.pairs;
}
