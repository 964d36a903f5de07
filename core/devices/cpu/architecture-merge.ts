/**
 * nvcc preprocesses a file twice, with and without `__CUDA_ARCH__`, and compiles each result for its own side.
 * The CPU device makes one program of the two: device code from one, host code from the other.
 */
import { diffArrays } from 'diff';
import { t } from '../../../protocol/i18n';
import { readDeclarations, runsOnDevice, runsOnHost, type Declaration } from '../../source/declarations';
import { readDeclarators } from '../../source/declarators';
import { nestedDeviceCode } from './device-code';
import type { PlacedToken, Preprocessed } from '../../source/preprocessed';
import { lineMarker, Refusal } from './rewrite';
import { inside, textAt, textsIn, type Range } from '../../source/token-ranges';

const spelling = (tokens: PlacedToken[], range: Range) =>
  textsIn(tokens, range)
    .filter((text) => !/^(__host__|__device__|inline)$/.test(text))
    .join(' ');

/** The same for the two versions of one function, class or namespace. */
const identity = (tokens: PlacedToken[], { first, last, body }: Declaration) =>
  spelling(tokens, { first, last: body?.first ?? last });

/** Gaps can hold whole system headers, which the host's version already has. */
const PRAGMA_OR_CODE = /^(?!#(line)? \d).*\S/m;

class Merger {
  readonly parts: string[] = [];

  constructor(
    private readonly host: PlacedToken[],
    private readonly device: PlacedToken[],
  ) {}

  private copyHost({ first, last }: Range, withText = true): void {
    for (const token of this.host.slice(first, last + 1)) this.parts.push(token.gap, withText ? token.text : '');
  }

  /** Inserts tokens of the device's version, and then returns to the line of the host's token `resume`. */
  private copyDevice({ first, last }: Range, resume: number, [opening, closing] = ['', '']): void {
    const tokens = this.device.slice(first, last + 1);
    const texts = tokens.map((token, at) =>
      at === 0 || PRAGMA_OR_CODE.test(token.gap) ? lineMarker(token) + token.text : token.gap + token.text,
    );
    const back = this.host[Math.max(resume, 0)];
    this.parts.push(opening, ...texts, closing, back ? lineMarker(back) : '\n');
  }

  private mergeFunction(own: Declaration, ownBody: Range, other: Declaration, otherBody: Range): void {
    if (!runsOnDevice(other)) {
      const nested = (tokens: PlacedToken[], code: Declaration) =>
        nestedDeviceCode(tokens, code)
          .map((range) => spelling(tokens, range))
          .join();
      if (nested(this.host, own) !== nested(this.device, other)) {
        throw new Refusal(
          this.host[own.first] as PlacedToken,
          t`testing \`__CUDA_ARCH__\` in a device lambda. Move the test to a \`__device__\` function`,
        );
      }
      return this.copyHost(own);
    }
    if (!runsOnHost(own) && !runsOnHost(other)) {
      this.copyHost(own, false);
      return this.copyDevice(other, own.last);
    }
    this.copyHost({ first: own.first, last: ownBody.first - 1 });
    // A macro may give the qualifiers only to the device's version.
    if (!runsOnDevice(own)) this.parts.push(' __host__ __device__ ');
    this.copyHost({ first: ownBody.first, last: ownBody.first });
    const isSame = spelling(this.host, ownBody) === spelling(this.device, otherBody);
    if (!isSame) {
      const assembly = this.device
        .slice(otherBody.first, otherBody.last)
        .find(({ text }) => /^(asm|__asm__)$/.test(text));
      if (assembly) throw new Refusal(assembly, t`inline PTX`);
      this.copyDevice(otherBody, ownBody.first, [' if (::warpbench::cpu::onDevice())', ' else {']);
    }
    this.copyHost(inside(ownBody));
    this.copyHost({ first: ownBody.last, last: own.last });
    if (!isSame) this.parts.push('}');
  }

  private mergePair(own: Declaration, other: Declaration): void {
    if (!own.body || !other.body) return this.copyHost(own);
    if (own.kind === 'function') return this.mergeFunction(own, own.body, other, other.body);
    this.copyHost({ first: own.first, last: own.body.first });
    this.merge(own.members, other.members, own.body.first);
    this.copyHost({ first: own.body.last, last: own.last });
  }

  /** One name cannot mean two things in one program. */
  private refuseClashes(own: Declaration[], other: Declaration[]): void {
    const namesOf = (tokens: PlacedToken[], { kind, name, first, last }: Declaration) => {
      if (kind !== 'other') return kind === 'class' ? [name] : [];
      const start = textAt(tokens, first) === 'typedef' ? first + 1 : first;
      return readDeclarators(tokens, { first: start, last: last - 1 }).map((found) => textAt(tokens, found.name));
    };
    const deviceNames = new Set(other.flatMap((declaration) => namesOf(this.device, declaration)));
    for (const declaration of own) {
      const name = namesOf(this.host, declaration).find((declared) => deviceNames.has(declared));
      if (name)
        throw new Refusal(
          this.host[declaration.first] as PlacedToken,
          t`a declaration of \`${name}\` that depends on \`__CUDA_ARCH__\``,
        );
    }
  }

  /** `position` is the host's last token before the lists. */
  merge(own: Declaration[], other: Declaration[], position: number): void {
    const changes = diffArrays(
      own.map((declaration) => identity(this.host, declaration)),
      other.map((declaration) => identity(this.device, declaration)),
    );
    const [ownLeft, otherLeft] = [[...own], [...other]];
    const [hostOnly, deviceOnly]: [Declaration[], Declaration[]] = [[], []];
    for (const { added, removed, count } of changes) {
      const mine = added ? [] : ownLeft.splice(0, count);
      const theirs = removed ? [] : otherLeft.splice(0, count);
      for (const [index, declaration] of mine.entries()) {
        const twin = theirs[index];
        // `#if __CUDA_ARCH__ < 600` holds on the host too, and defines what the device already has.
        const isKept =
          declaration.kind !== 'function' || runsOnHost(declaration) || declaration.marks.has('__global__');
        if (twin) this.mergePair(declaration, twin);
        else this.copyHost(declaration, isKept);
        if (!twin) hostOnly.push(declaration);
        position = declaration.last;
      }
      if (!added) continue;
      for (const declaration of theirs) this.copyDevice(declaration, position);
      deviceOnly.push(...theirs);
    }
    this.refuseClashes(hostOnly, deviceOnly);
  }
}

/** Gives text to be read again. */
export function mergeArchitectures(host: Preprocessed, device: Preprocessed): string {
  const merger = new Merger(host.tokens, device.tokens);
  merger.merge(readDeclarations(host.tokens), readDeclarations(device.tokens), -1);
  return merger.parts.join('') + host.ending;
}
