/**
 * Marks the conversions and shifts of device code that a GPU and a CPU could answer differently, as
 * native-kernels/cpu-runtime/include/warpbench_cpu/arithmetic.h describes.
 */
import type { Declaration } from '../../source/declarations';
import { declaredBy } from '../../source/declarators';
import { allStatements, forClauses, readStatements } from '../../source/statements';
import {
  closerOf,
  endsOperand,
  inside,
  isAssignment,
  textAt,
  textsIn,
  touchesNext,
  type Range,
} from '../../source/token-ranges';
import { isOpener, MAX_NESTING, nestedTooDeeply, type Token } from '../../source/tokens';
import type { DeviceFunction } from './device-code';
import { isStep } from './expressions';
import type { IntegerTypes } from './integer-types';
import { expressionLevel, listed, startsOperand, unaryEnd } from './operands';
import type { Rewrite } from './rewrite';
import { mayShiftTooFar, shiftDistances } from './shifts';

const ATOMIC = /^atomic(Add|Sub|Exch|Min|Max|Inc|Dec|CAS|And|Or|Xor)(_block|_system)?$/;
const NOT_AN_EXPRESSION = /^(typedef|using|static_assert|asm|__asm__|enum|struct|class|union|template|goto)$/;

class Marker {
  private readonly tokens: Token[];
  private readonly marks: { range: Range; marker: string }[] = [];

  constructor(
    private readonly rewrite: Rewrite,
    private readonly types: IntegerTypes,
  ) {
    this.tokens = rewrite.tokens;
  }

  markFunction(body: Range, declaration?: Declaration): void {
    const first = (declaration?.parameters?.last ?? body.first - 1) + 1;
    this.readMemberInitializers({ first, last: body.first - 1 });
    this.readBlock(
      body,
      this.types.trailingResultBefore(body.first) ?? (declaration && this.types.resultOf(declaration)),
    );
    for (const distance of shiftDistances(this.tokens, { ...body, first })) this.shiftBy(distance);
    const size = ({ first, last }: Range) => last - first;
    for (const { range, marker } of this.marks.sort((a, b) => size(a.range) - size(b.range))) {
      this.rewrite.prepend(range.first, `(::warpbench::cpu::${marker}(), `);
      this.rewrite.append(range.last, ')');
    }
  }

  private text(at: number): string {
    return textAt(this.tokens, at);
  }

  /** After a comma, 0 is no null pointer, a function's name picks no overload, and braces or a pack are an error. */
  private mayBeReal({ first, last }: Range): boolean {
    const tokens = this.tokens.slice(first, last + 1);
    const isName = [...expressionLevel(this.tokens, { first, last })].every((at) => /^(\w+|::|<)$/.test(this.text(at)));
    if (/^[{&[]$/.test(this.text(first)) || this.text(last) === '.') return false;
    if (isName && tokens.some(({ text }) => this.types.isFunction(text))) return false;
    return tokens.some(({ kind, text }) =>
      kind === 'number' ? /\.|^\d+e/i.test(text) : kind === 'word' && text !== '__null',
    );
  }

  private convert(range: Range, type: string | undefined, marker = 'to'): void {
    if (type && this.mayBeReal(range)) this.marks.push({ range, marker: `${marker}<${type}>` });
  }

  private isBraced({ first, last }: Range): boolean {
    return this.text(first) === '{' && closerOf(this.tokens, first) === last;
  }

  /**
   * nvcc lets braces narrow a value only in a declaration or a `return`.
   * Inner ones are followed only as deep as an array's dimensions, since further in they may call a constructor.
   */
  private convertElements(braces: Range, type: string, dimensions = 0): void {
    for (const element of listed(this.tokens, inside(braces))) {
      const value = this.text(element.first) === '.' ? { ...element, first: element.first + 3 } : element;
      if (this.isBraced(value) && dimensions > 0) this.convertElements(value, type, dimensions - 1);
      else if (this.mayBeReal(value)) this.marks.push({ range: value, marker: `inBraces<${type}>` });
    }
  }

  private readBlock(block: Range, result?: string): void {
    const { tokens } = this;
    for (const { kind, first, last, header } of allStatements(readStatements(tokens, inside(block)))) {
      const range = { first, last: last - 1 };
      if (header) {
        for (const clause of forClauses(tokens, header) ?? [header]) this.readStatement(clause, kind === 'for');
      } else if (kind === 'simple' && this.text(first) === 'return') {
        const value = { ...range, first: first + 1 };
        this.readExpression(value);
        if (result && this.isBraced(value)) this.convertElements(value, result);
        else if (result && !this.types.isAggregate(result)) this.convert(value, result);
      } else if (kind === 'simple') {
        this.readStatement(range, true);
      }
    }
  }

  /** In a condition, `a * b` and `a & b` declare nothing. */
  private readStatement(range: Range, mayOnlyDeclare: boolean): void {
    const { tokens } = this;
    if (NOT_AN_EXPRESSION.test(this.text(range.first))) return;
    const declarators = declaredBy(tokens, range);
    const [leader] = declarators;
    if (!leader || !(mayOnlyDeclare || this.text(leader.initializer ?? -1) === '=')) return this.readExpression(range);
    const words = textsIn(tokens, { ...range, last: leader.name - 1 });
    const mayBeInteger = !words.some((word) => /^(auto|(float|double)[1-4]?|bool)$/.test(word));
    for (const { name, initializer, last } of declarators) {
      if (initializer === undefined) continue;
      const isAssigned = this.text(initializer) === '=';
      const value = { first: initializer + 1, last: isAssigned ? last : last - 1 };
      this.readExpression(value);
      if (!mayBeInteger || /^[*&]$/.test(this.text(name - 1))) continue;
      const type = `decltype(${this.text(name)})`;
      const whole = { first: isAssigned ? initializer + 1 : initializer, last };
      const dimensions = textsIn(tokens, { first: name, last: initializer }).filter((text) => text === '[').length;
      if (this.isBraced(whole) && this.types.isComplete(leader.name - 1)) this.convertElements(whole, type, dimensions);
      else if (this.isBraced(whole) || initializer !== name + 1) continue;
      else if (isAssigned || this.types.namesInteger(leader.name - 1, false)) this.convert(value, type);
      else this.readArguments(words.at(-1) ?? '', value);
    }
  }

  private readExpression(range: Range): void {
    for (const part of listed(this.tokens, range)) {
      const level = [...expressionLevel(this.tokens, part)];
      this.readAssignments(level, part);
      for (const at of level) if (isOpener(this.tokens[at])) this.readGroup(at);
    }
  }

  private readAssignments(level: number[], { first, last }: Range): void {
    const { tokens } = this;
    let start = first;
    // Each holds all those after it.
    if (level.filter((at) => isAssignment(tokens, at)).length > MAX_NESTING) throw nestedTooDeeply();
    for (const at of level) {
      if (/^[?:]$/.test(this.text(at))) start = at + 1;
      if (!isAssignment(tokens, at)) continue;
      const isCompound =
        /^[-+*/%&|^<>]$/.test(this.text(at - 1)) && touchesNext(tokens, at - 1) && !isStep(tokens, at - 2);
      const sign = isCompound ? this.text(at - 1) : '';
      const isShift = /[<>]/.test(sign);
      const target = { first: start, last: at - 1 - (isShift ? 2 : sign.length) };
      let depth = 0;
      const colon = level.find((own) => own > at && (depth += { '?': 1, ':': -1 }[this.text(own)] ?? 0) < 0);
      const value = { first: at + 1, last: colon === undefined ? last : colon - 1 };
      start = at + 1;
      const texts = textsIn(tokens, target);
      const isTarget =
        /^[^.]/.test(texts[0] ?? '') &&
        !texts.includes('{') &&
        !texts.includes('auto') &&
        declaredBy(tokens, target).length === 0;
      if (!isTarget || (sign && this.types.bitFields.has(this.text(target.last)))) continue;
      const type = `decltype((${this.rewrite.inline(target.first, target.last)}))`;
      if (isShift) this.shiftBy(value);
      else if (!/[%&|^]/.test(sign)) this.convert(value, type, sign ? 'updating' : 'to');
    }
  }

  private readGroup(open: number): void {
    const { tokens, types } = this;
    const group = { first: open, last: closerOf(tokens, open) };
    const [content, before, after] = [inside(group), this.text(open - 1), this.text(group.last + 1)];
    if (this.text(open) === '{' && /^[;}]$/.test(this.text(content.last)) && textsIn(tokens, group).includes(';'))
      return this.readBlock(group, types.trailingResultBefore(open));
    // What a lambda captures and receives is declared there.
    const isCapture = this.text(open) === '[' && !endsOperand(tokens, open - 1);
    if (isCapture || (this.text(open) === '(' && /^(\{|mutable)$/.test(after) && before === ']')) return;
    if (/^(sizeof|alignof|decltype|__attribute__)$/.test(before)) return;
    this.readExpression(content);
    if (this.text(open) !== '(') return;

    const cast = types.spelledBy(content);
    if (cast) {
      const isCast = (before === ')' || !endsOperand(tokens, open - 1)) && startsOperand(tokens, group.last + 1);
      if (isCast) this.convert({ first: group.last + 1, last: unaryEnd(tokens, group.last + 1) }, cast);
      return;
    }
    if (types.namesInteger(open - 1) || before === '>') {
      if (listed(tokens, content).length === 1 && !/^[([]$/.test(after)) this.convert(content, this.castBefore(open));
    } else if (this.text(open - 3) !== 'std') {
      this.readArguments(before, content);
    }
  }

  private readArguments(callee: string, list: Range): void {
    const values = listed(this.tokens, list);
    const [address, ...operands] = values;
    if (address && ATOMIC.test(callee) && !this.types.isFunction(callee)) {
      const type = `decltype(${this.rewrite.inline(address.first, address.last)})`;
      for (const operand of operands) this.convert(operand, type, 'toTargetOf');
    }
    for (const [position, value] of values.entries())
      this.convert(value, this.types.parameterOf(callee, position, values.length));
  }

  private readMemberInitializers(range: Range): void {
    for (const open of expressionLevel(this.tokens, range)) {
      if (this.text(open) !== '(' || !/^[:,]$/.test(this.text(open - 2))) continue;
      const [name, value] = [this.text(open - 1), { first: open + 1, last: closerOf(this.tokens, open) - 1 }];
      this.readExpression(value);
      if (this.types.members.has(name)) this.convert(value, `decltype(this->${name})`);
    }
  }

  /** The type of `int(` or `static_cast<int>(`. */
  private castBefore(open: number): string | undefined {
    if (this.text(open - 1) !== '>') return /^(\.|->)$/.test(this.text(open - 2)) ? undefined : this.text(open - 1);
    let first = open - 1;
    while (/^(\w+|::)$/.test(this.text(first - 1))) first--;
    const words = textsIn(this.tokens, { first, last: open - 2 });
    return this.text(first - 2) === 'static_cast' && this.text(first - 1) === '<' ? words.join(' ') : undefined;
  }

  private shiftBy(range: Range): void {
    if (mayShiftTooFar(this.tokens, range)) this.marks.push({ range, marker: 'by' });
  }
}

/** NVIDIA's libraries are written to give the same on the host. */
const LIBRARY_HEADER = /[/\\](thrust|cuda[/\\]+(std|__\w+))[/\\]|[/\\]curand\w*\.h$/;

export function markArithmetic(rewrite: Rewrite, { body, declaration }: DeviceFunction, types: IntegerTypes): void {
  if (!body || LIBRARY_HEADER.test(rewrite.tokens[body.first]?.file ?? '')) return;
  new Marker(rewrite, types).markFunction(body, declaration);
}
