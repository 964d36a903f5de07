/** What a source file uses and what it defines, as far as that shows without preprocessing it. */
import { withoutDisabledCode } from '../source/outline';
import type { Source } from '../source/source-index';
import { tokenize, type Token } from '../source/tokens';

export interface Survey {
  /** The code that the system may compile. A macro's body follows its directive, as tokens of its own. */
  tokens: Token[];
  /** A member is here twice: as `name` and as `.name`. */
  words: Set<string>;
  /** Macros, types and functions. */
  defined: Set<string>;
}

const WINDOWS_MACRO = /\b(_*WIN(32|64|CE)_*|_MSC_VER|__CYGWIN__|__MINGW\d+__)\b/;
const UNIX_MACRO = /\b(__linux(__)?|__unix(__)?|__GNUC__)\b/;

/** The value of a conditional away from Windows, where the macros that name a system settle it. */
function valueOf(keyword: string, written: string): boolean | undefined {
  const condition = written.replace(/\/[/*].*/s, '');
  if (keyword === 'else') return true;
  if (keyword === 'ifndef' || /^\s*![^|&]*$/.test(condition)) {
    const opposite = valueOf('if', condition.replace('!', ''));
    return opposite === undefined ? undefined : !opposite;
  }
  if (condition.includes('!')) return undefined;
  if (condition.split('||').every((choice) => WINDOWS_MACRO.test(choice))) return false;
  return UNIX_MACRO.test(condition) && !/&&|[<>=]/.test(condition) ? true : undefined;
}

function withoutWindowsBranches(tokens: Token[]): Token[] {
  const open: { isSkipped: boolean; wasTaken: boolean }[] = [];
  return tokens.filter(({ kind, text }) => {
    const directive = kind === 'directive' ? /^#\s*(ifn?def|if|elif|else|endif)\b(.*)/s.exec(text) : null;
    const [, keyword, condition = ''] = directive ?? [];
    if (keyword) {
      const wasTaken = !keyword.startsWith('if') && open.pop()?.wasTaken === true;
      const value = wasTaken ? false : valueOf(keyword, condition);
      if (keyword !== 'endif') open.push({ isSkipped: value === false, wasTaken: wasTaken || value === true });
    }
    return !open.some(({ isSkipped }) => isSkipped);
  });
}

const MACRO_HEAD = /^#\s*define\s+(\w+)(\([^)]*\))?/;

function withMacroBody(token: Token): Token[] {
  const head = token.kind === 'directive' ? MACRO_HEAD.exec(token.text)?.[0] : undefined;
  if (!head) return [token];
  const body = tokenize(token.text.slice(head.length).replaceAll('#', ' '), token.offset + head.length);
  return [token, ...body, { kind: 'directive', text: '#', offset: token.offset + token.text.length }];
}

function definedAt(tokens: Token[], at: number): string | undefined {
  const [before, token, after] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  if (token?.kind === 'directive') return MACRO_HEAD.exec(token.text)?.[1];
  const followsType = before?.kind === 'word' && !/^(return|else|do)$/.test(before.text);
  return followsType && token?.text !== '__declspec' && /^[(;{:]$/.test(after?.text ?? '') ? token?.text : undefined;
}

function wordsAt(tokens: Token[], at: number): string[] {
  const token = tokens[at];
  if (token?.kind !== 'word') return [];
  return /^(\.|->)$/.test(tokens[at - 1]?.text ?? '') ? [token.text, `.${token.text}`] : [token.text];
}

const SURVEYS = { windows: new WeakMap<Source, Survey>(), others: new WeakMap<Source, Survey>() };

/** `platform` is that of the machine that compiles. */
export function surveyOf(source: Source, platform = process.platform): Survey {
  const surveys = SURVEYS[platform === 'win32' ? 'windows' : 'others'];
  const known = surveys.get(source);
  if (known) return known;
  const enabled = withoutDisabledCode(tokenize(source.text));
  const tokens = (platform === 'win32' ? enabled : withoutWindowsBranches(enabled)).flatMap(withMacroBody);
  const survey = {
    tokens,
    words: new Set(tokens.flatMap((_, at) => wordsAt(tokens, at))),
    defined: new Set(tokens.flatMap((_, at) => definedAt(tokens, at) ?? [])),
  };
  surveys.set(source, survey);
  return survey;
}
