/**
 * Finds kernels whose threads seem to pass values through memory with no barrier and no `volatile`. That works
 * within a warp of a GPU, and not where threads take turns. A kernel that is wrongly suspected only runs slower.
 */
import { opensLaunch } from '../../source/cuda-syntax';
import { runsOnDevice, type Declaration } from '../../source/declarations';
import { readDeclarators } from '../../source/declarators';
import { textAt, textsIn } from '../../source/token-ranges';
import type { Token } from '../../source/tokens';
import type { Access, Pair, SharedFacts } from './accesses';
import { unpartedAccesses } from './access-walk';

const spelling = ({ index }: Access) => index.join(' ');
const isLocal = (key: string) => key.includes('@');

/** In `if (id == 0)`, element `id` is element 0. */
function isSameElement(a: Access, b: Access): boolean {
  if (a.only && a.only.statement === b.only?.statement) return true;
  if (spelling(a) === spelling(b) && a.index.some(isLocal)) return true;
  const only = a.only ?? b.only;
  const settled = ({ index }: Access) => index.map((key) => (key === only?.name ? only.value : key)).join(' ');
  const isOneThread = a.index.some(isLocal) || b.index.some(isLocal) || a.only?.name === b.only?.name;
  return only !== undefined && isOneThread && settled(a) === settled(b);
}

/** Threads run in order, so each reads what is further on, such as `i + step`, before its owner writes it. */
function readsAhead(read: Access, write: Access): boolean {
  let matched = 0;
  const added = read.index.filter((key) => key !== write.index[matched] || !++matched);
  return matched === write.index.length && added.includes('+') && !added.some((key) => /^[-^%&]$/.test(key));
}

function isExchange([earlier, later]: Pair, pairs: Pair[]): boolean {
  if ((earlier.kind === 'write' && later.kind === 'write') || isSameElement(earlier, later)) return false;
  if (earlier.kind !== 'read') return true;
  // A tree names the two elements that a thread has to itself.
  const isPair = earlier.isStrided && later.isStrided;
  const isRewritten = () => pairs.some(([read, write]) => read === earlier && spelling(write) === spelling(earlier));
  return !(isPair && (earlier.statement === later.statement || isRewritten())) && !readsAhead(earlier, later);
}

function readSharedFacts(tokens: Token[], all: Declaration[]): SharedFacts {
  const facts: SharedFacts = { functions: new Map(), outerNames: [] };
  for (const declaration of all) {
    const { kind, name, marks, body, first, last } = declaration;
    if (marks.has('__shared__')) {
      const declarators = readDeclarators(tokens, { first, last: last - 1 });
      facts.outerNames.push(...declarators.map((own) => textAt(tokens, own.name)));
    }
    if (!body || kind === 'namespace' || marks.has('__global__')) continue;
    const texts = textsIn(tokens, body);
    if (['extern', '__shared__', 'return'].every((word) => texts.includes(word))) facts.outerNames.push(name);
    if (runsOnDevice(declaration)) facts.functions.set(name, [...(facts.functions.get(name) ?? []), declaration]);
  }
  return facts;
}

/**
 * Global memory is followed only for a kernel that is plainly for one block, which has little speed to lose. Most others
 * that change a buffer in place would be suspected too.
 */
function isForOneBlock(tokens: Token[], { name, body }: Declaration, grids: Map<string, string[]>): boolean {
  const texts = body ? textsIn(tokens, body) : [];
  if (!texts.includes('threadIdx')) return false;
  return !texts.includes('blockIdx') || (grids.get(name)?.every((grid) => grid === '1 ,') ?? false);
}

/** The first two tokens of each launch's configuration, by the word before it. */
function readGrids(tokens: Token[]): Map<string, string[]> {
  const grids = new Map<string, string[]>();
  for (const [at, { text }] of tokens.entries()) {
    if (text !== '<' || !opensLaunch(tokens, at)) continue;
    const name = textAt(tokens, at - 1);
    grids.set(name, [...(grids.get(name) ?? []), textsIn(tokens, { first: at + 3, last: at + 4 }).join(' ')]);
  }
  return grids;
}

/**
 * The first tokens of the statements in which a warp's lanes must keep in step. The sanitizer reports exchanges
 * through shared memory as missing barriers, which is what they are since Volta, so they are left to it.
 */
export function findExchanges(
  tokens: Token[],
  all: Declaration[],
  kernels: Declaration[],
  sanitize: boolean,
): Set<number> {
  const [facts, grids] = [readSharedFacts(tokens, all), readGrids(tokens)];
  const followsShared = !sanitize && tokens.some(({ text }) => text === '__shared__');
  const statements = kernels.flatMap((kernel) => {
    const followsGlobal = isForOneBlock(tokens, kernel, grids);
    const found = followsShared || followsGlobal ? unpartedAccesses(tokens, kernel, facts, followsGlobal) : [];
    const pairs = found.filter(([{ isGlobal }]) => isGlobal ?? followsShared);
    return pairs.some((pair) => isExchange(pair, pairs)) ? pairs.flat().map(({ statement }) => statement) : [];
  });
  return new Set(statements);
}
