import { t } from '../../../protocol/i18n';
import { invalidProject, type Place } from './xml';

export interface ConditionContext {
  /** The text with its macros replaced. */
  valueOf(text: string): string;
  exists(file: string): boolean;
}

/** Just past the parenthesis that closes the one at `open`, or -1. */
export function endOfParentheses(text: string, open: number): number {
  for (let [at, depth] = [open, 0]; at < text.length; at++) {
    if (text[at] === '(') depth++;
    else if (text[at] === ')' && --depth === 0) return at + 1;
  }
  return -1;
}

/** A macro may hold quotes of its own, as in `'$(Name.Replace('a', 'b'))'`. */
function tokenize(text: string): string[] | undefined {
  const tokens: string[] = [];
  for (let at = 0; at < text.length;) {
    const [operator] = /^(\s+|[=!<>]=|[()!<>,])/.exec(text.slice(at)) ?? [];
    const [start, isQuoted] = [at, text[at] === "'"];
    if (operator) at += operator.length;
    else {
      if (isQuoted) at++;
      while (at >= 0 && at < text.length && !(isQuoted ? /'/ : /[\s()=!<>,']/).test(text.charAt(at)))
        at = /^[$%@]\($/.test(text.slice(at, at + 2)) ? endOfParentheses(text, at + 1) : at + 1;
      if (at <= start || (isQuoted && text[at++] !== "'")) return undefined;
    }
    if (text.slice(start, at).trim()) tokens.push(text.slice(start, at));
  }
  return tokens;
}

/** Numbers and versions such as 16.0 or v142. */
const order = (a: string, b: string) =>
  Number.isFinite(Number(a) - Number(b)) ? Number(a) - Number(b) : a.localeCompare(b, 'en', { numeric: true });

const COMPARISONS = new Map<string, (a: string, b: string) => boolean>([
  ['==', (a, b) => a.toLowerCase() === b.toLowerCase()],
  ['!=', (a, b) => a.toLowerCase() !== b.toLowerCase()],
  ['<', (a, b) => order(a, b) < 0],
  ['>', (a, b) => order(a, b) > 0],
  ['<=', (a, b) => order(a, b) <= 0],
  ['>=', (a, b) => order(a, b) >= 0],
]);

const MAX_TOKENS = 2000;

/** Evaluates an MSBuild `Condition`. */
export function holds(condition: string, place: Place, context: ConditionContext): boolean {
  const fail = (message: string) => invalidProject(place, message);
  const shown = condition.slice(0, 200);
  const tokens = tokenize(condition);
  if (!tokens) throw fail(t`The condition "${shown}" has a stray =, or a quote or parenthesis that is not closed.`);
  if (tokens.length > MAX_TOKENS) throw fail(t`The condition "${shown}" is too long.`);
  const accept = (word: string) => tokens[0]?.toLowerCase() === word && tokens.shift() !== undefined;
  const closed = (value: boolean) => {
    if (!accept(')')) throw fail(t`The condition "${shown}" lacks a closing parenthesis.`);
    return value;
  };

  function operand(): string {
    const token = tokens?.shift();
    if (token === undefined || /^[()=!<>,]/.test(token)) throw fail(t`The condition "${shown}" lacks a value.`);
    return context.valueOf(token.startsWith("'") ? token.slice(1, -1) : token);
  }

  function factor(): boolean {
    if (accept('!')) return !factor();
    if (accept('(')) return closed(either());
    const left = operand();
    if (accept('(')) {
      if (/^exists$/i.test(left)) return closed(context.exists(operand()));
      if (/^hastrailingslash$/i.test(left)) return closed(/[\\/]$/.test(operand()));
      throw fail(t`The condition "${shown}" calls ${left}, which MSBuild does not have.`);
    }
    const compare = COMPARISONS.get(tokens?.[0] ?? '');
    if (!compare) return /^(true|on|yes)$/i.test(left);
    tokens?.shift();
    return compare(left, operand());
  }

  function both(): boolean {
    let value = factor();
    while (accept('and')) value = factor() && value;
    return value;
  }

  function either(): boolean {
    let value = both();
    while (accept('or')) value = both() || value;
    return value;
  }

  const value = tokens.length === 0 || either();
  if (tokens.length > 0) throw fail(t`The condition "${shown}" has an unexpected ${tokens[0]}.`);
  return value;
}
