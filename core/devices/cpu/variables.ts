/** Rewrites variables in shared, constant and device memory. */
import { t } from '../../../protocol/i18n';
import { allDeclarations, type Declaration } from '../../source/declarations';
import { readDeclarators, type Declarator } from '../../source/declarators';
import type { PlacedToken } from '../../source/preprocessed';
import { Refusal, type Rewrite } from './rewrite';
import { closerOf, findTopLevel, indexesIn, textAt, textsIn, type Range } from '../../source/token-ranges';
import { matchingBracket } from '../../source/tokens';

/** The whole declaration that the qualifier at `index` is part of, without its semicolon. */
function declarationAround(tokens: PlacedToken[], index: number): Range {
  let first = index;
  while (first > 0 && !/^[;{}:]$/.test(textAt(tokens, first - 1))) {
    first = textAt(tokens, first - 1) === ')' ? (matchingBracket(tokens, first - 1) ?? first - 1) : first - 1;
  }
  const end = findTopLevel(tokens, { first: index, last: tokens.length - 1 }, ';') ?? tokens.length;
  return { first, last: end - 1 };
}

/** Each once, however often it says `__shared__`. */
function* sharedDeclarations(tokens: PlacedToken[]): Generator<{ index: number; token: PlacedToken; range: Range }> {
  let last = -1;
  for (const [index, token] of tokens.entries()) {
    if (token.text !== '__shared__' || index <= last) continue;
    const range = declarationAround(tokens, index);
    last = range.last;
    yield { index, token, range };
  }
}

export function sharedNames(tokens: PlacedToken[]): string[] {
  return [...sharedDeclarations(tokens)].flatMap(({ range }) =>
    readDeclarators(tokens, range).map(({ name }) => textAt(tokens, name)),
  );
}

export interface SharedOptions {
  sanitize: boolean;
  /** The bodies of kernels, which keep count of their shared memory. */
  kernels: Range[];
  /** The innermost function or namespace that holds a token. Dynamic arrays are declared once in a namespace. */
  scopeOf: (index: number) => Declaration | undefined;
}

/** A block stays on one host thread, so a variable of that thread is a variable of the block. */
export function rewriteShared(rewrite: Rewrite, { sanitize, kernels, scopeOf }: SharedOptions): void {
  const { tokens } = rewrite;
  const declaredInNamespace = new Map<Declaration | undefined, Set<string>>();

  /** Turns the declaration into one of types, and declares each name as a reference to memory that lies elsewhere. */
  function redirect(
    range: Range,
    declarators: Declarator[],
    storage: string,
    memoryOf: (type: string, name: string) => string,
  ): void {
    rewrite.prepend(range.first, 'typedef ');
    for (const at of indexesIn(range)) {
      // An array of unknown size cannot be aligned as a type, and the memory is aligned for anything.
      const isAlignment = /^(alignas|__attribute__|__declspec)$/.test(textAt(tokens, at));
      if (isAlignment) rewrite.remove(at, matchingBracket(tokens, at + 1));
    }
    const scope = scopeOf(range.first);
    const declared = scope?.kind === 'function' ? new Set<string>() : (declaredInNamespace.get(scope) ?? new Set());
    declaredInNamespace.set(scope, declared);
    for (const declarator of declarators) {
      const [name, type] = [textAt(tokens, declarator.name), `__warpbench_shared${declarator.name}`];
      rewrite.replace(declarator.name, type);
      if (!declared.has(name))
        rewrite.append(
          range.last + 1,
          ` [[maybe_unused]] ${storage} ${type} &${name} = *(${type} *)${memoryOf(type, name)};`,
        );
      declared.add(name);
    }
  }

  for (const { index, token, range } of sharedDeclarations(tokens)) {
    const declarators = readDeclarators(tokens, range);
    if (declarators.length === 0) throw new Refusal(token, t`this form of \`__shared__\` declaration`);
    if (declarators.some(({ initializer }) => initializer !== undefined))
      throw new Refusal(token, t`an initializer for a \`__shared__\` variable, and nor does a GPU`);
    for (const at of indexesIn(range)) if (/^(static|extern|__shared__)$/.test(textAt(tokens, at))) rewrite.remove(at);

    if (textsIn(tokens, range).includes('extern')) {
      const storage = scopeOf(index)?.kind === 'function' ? '' : 'static thread_local';
      redirect(range, declarators, storage, () => '::warpbench::cpu::dynamicShared()');
      continue;
    }
    if (sanitize) {
      redirect(
        range,
        declarators,
        'static thread_local',
        (type, name) => `::warpbench::cpu::watchedShared(sizeof(${type}), "${name}")`,
      );
    } else {
      rewrite.prepend(range.first, 'static thread_local ');
      // Standard C++ wants `alignas` before the specifiers.
      for (const at of indexesIn(range)) {
        if (textAt(tokens, at) !== 'alignas') continue;
        const close = closerOf(tokens, at + 1);
        rewrite.prepend(range.first, `alignas${rewrite.inline(at + 1, close)} `);
        rewrite.remove(at, close);
      }
    }
    if (!kernels.some(({ first, last }) => index > first && index < last)) continue;
    for (const { name } of declarators) {
      rewrite.append(
        range.last + 1,
        ` (void)::warpbench::cpu::countsShared<__warpbench_tag, ${name}, sizeof(${textAt(tokens, name)})>;`,
      );
    }
  }
}

/**
 * Tells the runtime where device variables are, for copies by symbol and for telling them from host memory. Unless
 * device code is relocatable, each file has its own, as with nvcc.
 */
export function registerSymbols(rewrite: Rewrite, declarations: Declaration[], isRelocatable: boolean): void {
  const { tokens } = rewrite;
  const externalNames = new Set<string>();
  for (const [declaration, owner] of allDeclarations(declarations)) {
    const { marks, kind, first, last, parameters } = declaration;
    const isOnDevice = ['__device__', '__constant__', '__managed__'].some((mark) => marks.has(mark));
    // `__device__ Point origin(0, 0)` looks like a function until its arguments are seen.
    const isConstructed = parameters && /^([-"']|\.?\d|(true|false)$)/.test(textAt(tokens, parameters.first + 1));
    const isVariable = kind !== 'function' || isConstructed;
    if (!isOnDevice || !isVariable || owner || kind === 'namespace' || marks.has('__shared__') || marks.has('template'))
      continue;
    const declarators = readDeclarators(tokens, { first, last: last - 1 });
    const names = declarators.map(({ name }) => textAt(tokens, name));
    if (marks.has('extern')) for (const name of names) externalNames.add(name);
    const keepsLinkage =
      textsIn(tokens, declaration).includes('static') || names.some((name) => externalNames.has(name));
    const qualifier = [...indexesIn(declaration)].find((at) =>
      /^__(device|constant|managed)__$/.test(textAt(tokens, at)),
    );
    if (!isRelocatable && !keepsLinkage && names.length > 0 && qualifier !== undefined)
      rewrite.prepend(qualifier, 'static ');
    for (const { name, initializer } of declarators) {
      if ((marks.has('extern') && initializer === undefined) || textAt(tokens, name - 1) === '::') continue;
      const call = `::warpbench::cpu::registerVariable(${textAt(tokens, name)}, ${marks.has('__managed__')})`;
      rewrite.append(last, ` [[maybe_unused]] static const bool __warpbench_symbol${name} = ${call};`);
    }
  }
}
