/** What a file's declarations say about where integers are expected. */
import { allDeclarations, type Declaration } from '../../source/declarations';
import { readDeclarators, readParameters } from '../../source/declarators';
import { holds, indexesIn, inside, splitAtCommas, textAt, textsIn, type Range } from '../../source/token-ranges';
import type { Token } from '../../source/tokens';
import { Aliases } from './aliases';

const INTEGER = /^(char|short|int|long|signed|unsigned|size_t|ptrdiff_t|u?int\d+_t|uint|ushort|ulong)$/;
const SPECIFIER = /^(const|volatile|static|inline|constexpr|extern|register|friend|virtual|typedef|__\w+__|std|::)$/;
/** The libraries have overloads of these that the file does not show. */
const OVERLOADED = new RegExp(
  [
    String.raw`^(u?(ll)?(min|max)|l*abs|clamp|lerp|midpoint|atomic\w+|__\w+|(tex|surf)(\dD|Cubemap)\w*)$`,
    String.raw`^(a?(sin|cos|tan)(h|pi|2)?|(exp|log)(\d+|b|m1|1p)?|pow|r?(sq|cb)rt|r?hypot|l*(round|rint)|floor|ceil)f?$`,
    String.raw`^(trunc|f(abs|ma|max|min|mod|dim)|remainder|copysign|signbit|is(nan|inf|finite)|erfc?|[lt]gamma|ldexp)f?$`,
  ].join('|'),
);

const VECTOR_ELEMENTS: Record<string, string> = { char: 'signed char', longlong: 'long long' };

function vectorElement(maker: string): string | undefined {
  const [, unsigned, element] = /^make_(u?)(char|short|int|long|longlong)[1-4]$/.exec(maker) ?? [];
  const type = element && (VECTOR_ELEMENTS[element] ?? element);
  return type && unsigned ? `unsigned ${type.replace('signed ', '')}` : type;
}

export class IntegerTypes {
  /** The members that no reference can be bound to. */
  readonly bitFields = new Set<string>();
  /** The members of any class that may be integers. */
  readonly members = new Set<string>();
  /** A word that is not always called may be a lambda or a functor that hides a function. */
  private readonly variableNames = new Set<string>();
  private readonly aliases: Aliases;
  /** By the token of an alias that has been looked up. */
  private readonly plainTypes = new Map<number, string | undefined>();
  /** By name, whether every class of that name is no template. */
  private readonly classes = new Map<string, boolean>();
  private readonly overloads = new Map<string, Range[][]>();
  private readonly templates: { scope: Range; names: string[] }[] = [];

  constructor(
    private readonly tokens: Token[],
    declarations: Declaration[],
  ) {
    this.aliases = new Aliases(tokens);
    for (const [declaration, owner] of allDeclarations(declarations)) {
      const { kind, marks, name, parameters, body, first, last } = declaration;
      const head = textsIn(tokens, { first, last: (parameters ?? body)?.first ?? last });
      if (marks.has('template')) {
        const names = head.filter(
          (_, at) => /^(typename|class)$/.test(head[at - 1] ?? '') && /^[,>=]$/.test(head[at + 1] ?? ''),
        );
        this.templates.push({ scope: declaration, names });
      }
      // `typedef struct { } Pixel;` is named at its end.
      for (const own of kind === 'class' ? [name, marks.has('typedef') && textAt(tokens, last - 1)] : [])
        if (own) this.classes.set(own, this.classes.get(own) !== false && !marks.has('template'));
      if (kind === 'function' && parameters) {
        this.overloads.set(name, [...(this.overloads.get(name) ?? []), splitAtCommas(tokens, inside(parameters))]);
      } else if (owner && kind === 'other') {
        const declarators = readDeclarators(tokens, { first, last: last - 1 });
        if (declarators[0] && this.spelledBy({ first, last: declarators[0].name - 1 }))
          for (const own of declarators) this.members.add(textAt(tokens, own.name));
      }
    }
    for (const [at, { text }] of tokens.entries()) {
      if (this.overloads.has(text) && !this.classes.has(text) && textAt(tokens, at + 1) !== '(')
        this.variableNames.add(text);
      const isWidth = text === ':' && /^[;,]$/.test(textAt(tokens, at + 2));
      const isDeclared = this.namesInteger(at - 2) || textAt(tokens, at - 2) === ',';
      if (isWidth && isDeclared) this.bitFields.add(textAt(tokens, at - 1));
    }
  }

  /** A vector of integers, or a class that needs no template arguments. */
  isAggregate(name: string): boolean {
    return /^u?(char|short|int|long|longlong)[1-4]$/.test(name) || this.classes.get(name) === true;
  }

  /** Whether the type that ends at `at` needs nothing deduced from an initializer. */
  isComplete(at: number): boolean {
    return textAt(this.tokens, at) === '>' || this.isAggregate(textAt(this.tokens, at)) || this.namesInteger(at);
  }

  /** A template's parameter counts, inside its template. */
  namesInteger(at: number, allowsParameter = true): boolean {
    return this.integerAt(at, allowsParameter) !== undefined;
  }

  /** An alias is replaced by what it stands for, since its own name may mean nothing where a function is called. */
  private integerAt(at: number, allowsParameter: boolean): string | undefined {
    const text = textAt(this.tokens, at);
    if (INTEGER.test(text)) return text;
    if (this.tokens[at]?.kind !== 'word') return undefined;
    if (this.templates.some(({ scope, names }) => holds(scope, at) && names.includes(text)))
      return allowsParameter ? text : undefined;
    if (!this.plainTypes.has(at)) {
      const types = new Set(this.aliases.meaningsOf(at).map((type) => this.spelledBy(type, false)));
      this.plainTypes.set(at, types.size === 1 ? [...types][0] : undefined);
    }
    return this.plainTypes.get(at);
  }

  isFunction(name: string): boolean {
    return this.overloads.has(name);
  }

  /** The type that a range spells, if it may be an integer. */
  spelledBy(range: Range, allowsParameter = true): string | undefined {
    const words = [];
    for (const at of indexesIn(range)) {
      if (SPECIFIER.test(textAt(this.tokens, at))) continue;
      const word = this.integerAt(at, allowsParameter);
      if (!word) return undefined;
      words.push(word);
    }
    return words.join(' ') || undefined;
  }

  /** The type of a result, if it may be or hold an integer. */
  private resultSpelledBy(range: Range): string | undefined {
    const name = textAt(this.tokens, range.last);
    const isQualified = textAt(this.tokens, range.last - 1) === '::';
    return this.spelledBy(range) ?? (this.isAggregate(name) && !isQualified ? name : undefined);
  }

  /** The type in `-> type {`. */
  trailingResultBefore(open: number): string | undefined {
    let first = open;
    while (this.tokens[first - 1]?.kind === 'word' || textAt(this.tokens, first - 1) === '::') first--;
    return textAt(this.tokens, first - 1) === '->' ? this.resultSpelledBy({ first, last: open - 1 }) : undefined;
  }

  resultOf({ first, parameters }: Declaration): string | undefined {
    const last = (parameters?.first ?? first) - 2;
    let start = last + 1;
    while (start > first && (this.tokens[start - 1]?.kind === 'word' || textAt(this.tokens, start - 1) === '::'))
      start--;
    // The class of `int Shape::area()` is no part of the type.
    return this.resultSpelledBy({ first: start, last: textAt(this.tokens, last) === '::' ? last - 2 : last });
  }

  /** The integer type that every function of this name has for one of `count` arguments. */
  parameterOf(name: string, position: number, count: number): string | undefined {
    if (name.startsWith('make_') && name.endsWith(String(count))) return vectorElement(name);
    const isUnknown = OVERLOADED.test(name) || this.variableNames.has(name);
    const overloads = (isUnknown ? undefined : this.overloads.get(name)) ?? [];
    const types = overloads.map((parameters) => {
      const range = parameters[position];
      if (!range) return undefined;
      const [declarator] = readParameters(this.tokens, range);
      return this.spelledBy({ ...range, last: declarator ? declarator.name - 1 : range.last }, false);
    });
    const isPlain = overloads.every((own) => !own[position] || !textsIn(this.tokens, own[position]).includes('['));
    return isPlain && new Set(types).size === 1 ? types[0] : undefined;
  }
}
