/** What happens to a variable between its declaration and a use. Where there is any doubt, nothing is known. */
import {
  closerOf,
  endsOperand,
  holds,
  inside,
  isAssignment,
  splitAtCommas,
  textsIn,
  topLevel,
  touchesNext,
} from '../../source/token-ranges';
import type { Range } from '../../source/token-ranges';
import { expressionStart, launchAt, opensLaunch, type LaunchSite } from '../../source/cuda-syntax';
import { matchingBracket } from '../../source/tokens';
import { isNumberType } from './arithmetic';
import { remembered, type HostCode } from './host-code';
import { boundaryBefore, declaredAt, isConstant, isOwnScope, isTypeWord, variableAt, type Variable } from './variables';

/** The statement `name = value;` or `name.member = value;`. */
export interface Assignment {
  index: number;
  member?: string;
  value: Range;
}

export interface History {
  variable: Variable;
  /** In the order in which they run. */
  assignments: Assignment[];
}

const TAKES_COPIES =
  /^(if|while|switch|sizeof|dim3|min|max|[fs]?n?printf|[mc]alloc|mem(set|cpy)|(ceil|floor|round|sqrt|log2|pow)f?|ceil_div|to_string|cu(da|blas|fft)[A-Z]\w+|make_\w+[1-4])$/;
const HOLDS_COPY = /^(auto|bool|char|short|u?int|long|unsigned|float|double|dim3|\w+_t)$/;
const TEMPLATE_TAKES_COPIES = /^(static_cast|min|max|(std::|thrust::\w+_)vector)</;

/** The last launch that begins before `index` in the same statement or list. */
function launchBefore(code: HostCode, index: number): LaunchSite | undefined {
  const earlier = [...topLevel(code.tokens, { first: boundaryBefore(code, index) + 1, last: index - 1 })];
  const open = earlier.findLast((at) => opensLaunch(code.tokens, at));
  return open === undefined ? undefined : launchAt(code.tokens, open);
}

/** Whether every declaration of the function named at `callee` leaves the argument at a position alone. */
function isDeclaredToCopy(code: HostCode, callee: number, position: number): boolean {
  const { tokens } = code;
  const joint = code.text(callee - 1);
  if (/^(\.|->)$/.test(joint) || (joint === '::' && !isOwnScope(code, code.text(callee - 2)))) return false;
  const isDeclaration = (at: number) =>
    at < (code.functionAt(at)?.open ?? Infinity) &&
    code.text(at + 1) === '(' &&
    (isTypeWord(code, at - 1) || /^(\*|&|>|::)$/.test(code.text(at - 1)));
  const declarations = code.occurrences(code.text(callee)).filter(isDeclaration);
  const copies = (at: number) => {
    const parameters = splitAtCommas(tokens, inside({ first: at + 1, last: closerOf(tokens, at + 1) }));
    const parameter = parameters[position] ?? parameters.at(-1);
    const type = parameter ? code.plainType(textsIn(tokens, parameter)) : [];
    return !type.includes('&') || type[0] === 'const';
  };
  return declarations.length > 0 && declarations.every(copies);
}

/** Whether the call or initialiser that opens at `open` only copies its argument at `index`. */
function takesCopy(code: HostCode, open: number, index: number): boolean {
  const { tokens } = code;
  const callee = code.text(open - 1);
  if (callee === '>' && launchBefore(code, open)?.close === open - 3) return true;
  const name = open - (callee === '=' ? 2 : 1);
  const declared = tokens[name]?.kind === 'word' ? declaredAt(code, name) : undefined;
  const last = declared ? declared.index - 1 : open - 1;
  if (code.text(last) === '>') {
    return TEMPLATE_TAKES_COPIES.test(textsIn(tokens, { first: expressionStart(tokens, last) ?? last, last }).join(''));
  }
  const type = code.plainType(declared?.type ?? [callee]);
  if (TAKES_COPIES.test(callee) || type.includes('dim3') || isNumberType(type)) return true;
  return isDeclaredToCopy(code, open - 1, splitAtCommas(tokens, { first: open + 1, last: index }).length - 1);
}

/** Whether the `=` at `index` may give a reference its object. One can hide in an alias, a `decltype` or a class. */
function bindsReference(code: HostCode, index: number): boolean {
  if (code.text(index) !== '=') return false;
  if (code.text(index - 1) === ']') return code.text((matchingBracket(code.tokens, index - 1) ?? 0) - 1) === '&';
  const name = index - (code.text(index - 1) === ')' ? 2 : 1);
  const declared = code.tokens[name]?.kind === 'word' ? declaredAt(code, name) : undefined;
  if (!declared) return code.text(name - 1) === '&';
  const type = code.plainType(declared.type);
  return type.includes('&') || !type.some((word) => HOLDS_COPY.test(word));
}

function returnsReference(code: HostCode, index: number): boolean {
  const { first = 0, open = 0, name = '' } = code.functionAt(index) ?? {};
  const header = textsIn(code.tokens, { first, last: open });
  const trailing = header.includes('->') ? header.slice(header.lastIndexOf('->')) : [];
  return code
    .plainType([...header.slice(0, header.indexOf(name)), ...trailing])
    .some((word) => /^(&|decltype)$/.test(word));
}

function mayChange(code: HostCode, index: number): boolean {
  const { tokens } = code;
  if (/^(\.|->)$/.test(code.text(index - 1))) return false;
  let [before, after] = [index - 1, index + 1];
  for (;;) {
    if (code.text(after) === '.') after += 2;
    else if (
      code.text(before) === '(' &&
      code.text(after) === ')' &&
      !endsOperand(tokens, before - 1) &&
      code.text(before - 1) !== '>'
    )
      [before, after] = [before - 1, after + 1];
    else break;
  }
  const pairAt = (at: number) => (touchesNext(tokens, at) ? code.text(at) + code.text(at + 1) : '');
  if (/^(\+\+|--)$/.test(pairAt(after)) || /^(\+\+|--|>>)$/.test(pairAt(before - 1))) return true;
  const isAssigned = (at: number) =>
    isAssignment(tokens, at + (/^(<<|>>)$/.test(pairAt(at)) ? 2 : /^[-+*/%&|^]$/.test(code.text(at)) ? 1 : 0));
  if (isAssigned(after)) return true;
  if (code.text(before) === '&') return pairAt(before - 1) !== '&&';
  if (!/^[,;)}:]$/.test(code.text(after))) return false;
  if (code.text(before) === '=') return bindsReference(code, before);
  if (code.text(before) === 'return') return returnsReference(code, index);
  const boundary = boundaryBefore(code, before + 1);
  const isHandedOver = () => !launchBefore(code, before + 1) && !takesCopy(code, boundary, index);
  if (!/^[?:]$/.test(code.text(before))) return /^[({,]$/.test(code.text(before)) && isHandedOver();
  // A branch of a conditional is the variable itself.
  if (code.text(boundary) !== '(') {
    return [...topLevel(tokens, { first: boundary + 1, last: before })].some((at) => bindsReference(code, at));
  }
  return isTypeWord(code, boundary - 1) ? isHandedOver() : isAssigned(closerOf(tokens, boundary) + 1);
}

/**
 * The changes to the variable declared at a token, if they are all plain statements of the block that declares it.
 * They then run in the order in which they are written.
 */
const assignmentsTo = remembered((code, declaration): Assignment[] | undefined => {
  const owner = code.functionAt(declaration);
  const scope = owner ? { first: declaration, last: owner.last } : { first: 0, last: Infinity };
  const isChange = (at: number) => holds(scope, at) && !declaredAt(code, at)?.type.length && mayChange(code, at);
  const changes = code.occurrences(code.text(declaration)).filter(isChange);
  if (changes.length === 0) return [];
  const block = code.pathTo(declaration).at(-1)?.siblings ?? [];
  const jumps = block.some(({ kind }) => kind === 'label') || code.occurrences('goto').some((at) => holds(scope, at));
  if (jumps || declaredAt(code, declaration)?.type.includes('static')) return undefined;
  const assignments = changes.flatMap((index): Assignment[] => {
    const statement = block.find(({ first }) => first === index);
    const member = code.text(index + 1) === '.' ? code.text(index + 2) : undefined;
    const equals = index + (member ? 3 : 1);
    if (!statement || !isAssignment(code.tokens, equals)) return [];
    return [{ index, member, value: { first: equals + 1, last: statement.last - 1 } }];
  });
  return assignments.length === changes.length ? assignments : undefined;
});

/** Undefined unless the value of the name at `use` follows from its initialiser and plain assignments. */
export function historyOf(code: HostCode, use: number): History | undefined {
  const variable = variableAt(code, use);
  const all = variable && (isConstant(variable) ? [] : assignmentsTo(code, variable.index));
  if (!variable || !all) return undefined;
  const assignments = all.filter(({ value }) => value.last < use);
  // A lambda may be called after the later ones too.
  const around = assignments.length < all.length ? code.pathTo(use).slice(0, -1) : [];
  return around.some(({ statement }) => statement.kind === 'simple') ? undefined : { variable, assignments };
}
