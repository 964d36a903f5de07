/** Marks a host function so that device code can call it. */
import type { QuickFix } from '../../protocol/diagnostic';
import { t } from '../../protocol/i18n';
import { sourcesOf } from '../build/unit-sources';
import { allDeclarations, readDeclarations, runsOnDevice, runsOnHost, type Declaration } from '../source/declarations';
import { closerOf, closingAngle, inside, splitAtCommas, textAt, textsIn } from '../source/token-ranges';
import { withoutDisabledCode } from '../source/outline';
import type { Source } from '../source/source-index';
import { tokenize, type TextEdit, type Token } from '../source/tokens';
import { changeLines } from './changes';
import type { Fixer } from './fault';
import { relocatableFix } from './project-fixes';

interface Signature {
  /** `f`, `~C` or `operator*`. */
  name: string;
  /** The class or namespace written just before the name. */
  scope?: string;
  /** The tokens of each. nvcc leaves them out for an `extern "C"` function. */
  parameters?: string[][];
}

interface FunctionSite extends Signature {
  source: Source;
  tokens: Token[];
  declaration: Declaration;
  isMember: boolean;
}

function signatureOf(tokens: Token[], { name, first, parameters }: Declaration): Signature | undefined {
  if (!parameters) return undefined;
  const head = textsIn(tokens, { first, last: parameters.first - 1 });
  const at = head.lastIndexOf(name);
  const start = head[at - 1] === '~' ? at - 1 : at;
  const before = head.slice(0, start).join(' ');
  const listed = splitAtCommas(tokens, inside(parameters)).map((range) => textsIn(tokens, range));
  return {
    name: head
      .slice(start, name === 'operator' ? undefined : at + 1)
      .join(' ')
      .replace(/ (?!\w)|(?<!\w) /g, ''),
    scope: /(\w+)(?: <[^:]*>)? ::$/.exec(before)?.[1],
    parameters: listed.filter((words) => words.join() !== 'void'),
  };
}

/** nvcc writes `n::C::operator *(const n::C&)`, and for a template `T1  ::f<int> (T1)`. */
function calledSignature(text: string): Signature | undefined {
  if (/^\w+$/.test(text)) return { name: text };
  const tokens = tokenize(text.replace(/(?<!>)\s::/g, ' '));
  const [declaration] = readDeclarations(tokens);
  return declaration && signatureOf(tokens, declaration);
}

const sitesBySource = new WeakMap<Source, FunctionSite[]>();

function functionsIn(source: Source): FunctionSite[] {
  const known = sitesBySource.get(source);
  if (known) return known;
  const tokens = withoutDisabledCode(tokenize(source.text)).filter(({ kind }) => kind !== 'directive');
  const sites = Array.from(allDeclarations(readDeclarations(tokens))).flatMap(([declaration, owner]) => {
    const signature = declaration.kind === 'function' ? signatureOf(tokens, declaration) : undefined;
    if (!signature) return [];
    const isFriend = textAt(tokens, declaration.first) === 'friend';
    const scope = signature.scope ?? (isFriend ? undefined : owner?.name);
    return [{ ...signature, scope, source, tokens, declaration, isMember: owner !== undefined && !isFriend }];
  });
  sitesBySource.set(source, sites);
  return sites;
}

/** The declarations of the called function. Of its overloads, those whose parameters look most alike are kept. */
function declarationsOf(called: Signature, sites: FunctionSite[]): FunctionSite[] {
  const named = sites.filter(
    ({ name, parameters, declaration }) =>
      name === called.name &&
      (!called.parameters || parameters?.length === called.parameters.length) &&
      !runsOnDevice(declaration),
  );
  const scoped = named.filter(({ scope }) => scope === called.scope);
  const isMethod = scoped.some(({ isMember }) => isMember);
  const candidates = isMethod ? scoped : named.filter((site) => scoped.includes(site) || site.scope === undefined);
  const likeness = ({ parameters }: Signature) =>
    (called.parameters ?? []).flatMap((words, index) => words.filter((word) => parameters?.[index]?.includes(word)))
      .length;
  const best = Math.max(...candidates.map(likeness));
  return candidates.filter((site) => likeness(site) === best);
}

/** Past `template <...>`, `extern "C"` and attributes, which must come first. */
function insertionOffset({ tokens, declaration }: FunctionSite): number {
  let at = declaration.first;
  for (;;) {
    if (textAt(tokens, at) === 'template') at = (closingAngle(tokens, at + 1) ?? at) + 1;
    else if (textAt(tokens, at) === 'extern' && tokens[at + 1]?.kind === 'string') at += 2;
    else if (textAt(tokens, at) === '[') at = closerOf(tokens, at) + 1;
    else return tokens[at]?.offset ?? 0;
  }
}

function qualifierEdit(site: FunctionSite, qualifiers: string): TextEdit {
  const { tokens, declaration } = site;
  const host = tokens.slice(declaration.first, declaration.parameters?.first).find(({ text }) => text === '__host__');
  return host
    ? { offset: host.offset, length: host.text.length, insert: qualifiers }
    : { offset: insertionOffset(site), length: 0, insert: `${qualifiers} ` };
}

/** Whether host code could be calling it. Constructors and operators are used without being named, so the class counts. */
function hostMayCall(own: FunctionSite[], sites: FunctionSite[]): boolean {
  const hostCode = sites.filter((site) => !own.includes(site) && runsOnHost(site.declaration));
  const mentions = (word = '') =>
    hostCode.some(({ tokens, declaration, scope }) => scope === word || textsIn(tokens, declaration).includes(word));
  return own.some(({ name, scope, isMember }) =>
    isMember ? mentions(scope) : name.startsWith('operator') || mentions(name),
  );
}

export const addDeviceQualifier: Fixer = async ({ details: { name = '' }, unit }, build) => {
  const { units } = build.context;
  const called = calledSignature(name);
  if (!called || !unit) return [];
  const sites = (await sourcesOf(units, build)).flatMap(functionsIn);
  const found = declarationsOf(called, sites);
  const isVisible = ({ source }: FunctionSite) => unit.reached.includes(source.file);
  const hasBody = ({ declaration }: FunctionSite) => declaration.body !== undefined;
  const isLocal = found.some((site) => isVisible(site) && hasBody(site));
  const own = isLocal ? found.filter(isVisible) : found;
  const readers = ({ file }: Source) => units.filter(({ reached }) => reached.includes(file));
  // A body that only the host compiler reads cannot become device code.
  const isCuda = (site: FunctionSite) => readers(site.source).some(({ language }) => language === 'cuda');
  if (!own.some((site) => hasBody(site) && isCuda(site))) return [];

  const fixWith = (qualifiers: string): QuickFix => ({
    title: t`Mark ${called.name} as ${qualifiers}`,
    changes: [
      ...[...new Set(own.map(({ source }) => source))].flatMap((source) => {
        const edits = own.filter((site) => site.source === source).map((site) => qualifierEdit(site, qualifiers));
        const lacksQualifiers =
          readers(source).some(({ language }) => language !== 'cuda') &&
          !source.outline.includes.some((include) => include.name.startsWith('cuda_runtime'));
        const include = lacksQualifiers ? [{ offset: 0, length: 0, insert: '#include <cuda_runtime.h>\n' }] : [];
        return changeLines(source, [...include, ...edits]);
      }),
      ...(isLocal ? [] : relocatableFix(build).changes),
    ],
  });
  return ['__host__ __device__', ...(hostMayCall(own, sites) ? [] : ['__device__'])].map(fixWith);
};
