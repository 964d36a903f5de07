/** Guesses a launch for a kernel. Types come from the compiler, and sizes from names and habits. */
import path from 'node:path';
import type { PropertyChange } from '../../protocol/diagnostic';
import { elementBytes } from '../../protocol/frame';
import { t } from '../../protocol/i18n';
import type { Slot } from '../../protocol/lab';
import {
  argumentOf,
  DEFAULT_LAUNCH,
  launchNameSchema,
  type Argument,
  type LabLaunch,
  type WrittenArgument,
} from '../../protocol/launch';
import type { BuildRequest, PreparedBuild } from '../build/prepare';
import { posixPath } from '../paths';
import { closingAngle, inside, splitAtCommas, textAt, textsIn } from '../source/token-ranges';
import { unqualifiedName } from '../kernels/demangle';
import { opensLaunch } from '../source/cuda-syntax';
import { UserError } from '../user-error';
import { isOfKind } from './arguments';
import { isDeclared } from './entry';
import { isFloat, rangeOf } from './elements';
import type { Lab } from './lab';
import { lanesOf } from './signature';
import { findKernel, homeOf, prepareForLab, type Subject } from './subject';

export interface ProposalRequest extends BuildRequest {
  file: string;
  kernel: string;
  /** The launch to complete. By default it is the kernel's first, or a new one. */
  launch?: string;
}

interface Guess {
  /** Width, and height if the kernel uses y. */
  shape: number[];
  body: string;
}

/** The template arguments of a launch in the source, or else float for each type and 16 for each number. */
function instantiation({ definition: { file, item }, files }: Subject): string {
  const name = [...item.scope, item.names[0]].join('::');
  const close = item.head[0] === 'template' ? closingAngle(file.code, item.first + 1) : undefined;
  if (close === undefined) return name;
  const parameters = splitAtCommas(file.code, inside({ first: item.first + 1, last: close })).map((part) =>
    textsIn(file.code, part),
  );
  const isKnown = (word: string) =>
    /^(\W+|\d\w*|true|false|unsigned|(u?(char|short|int|long)|float|double)[234]?)$/.test(word) ||
    files.some(
      ({ items, source }) =>
        items.some(({ names, parameters: own, head }) => !own && head[0] !== 'template' && names.includes(word)) ||
        new RegExp(`#\\s*define\\s+${word}\\b`).test(source.text),
    );
  for (const { code } of files) {
    for (const [at, { text }] of code.entries()) {
      const end = text === item.names[0] && textAt(code, at + 1) === '<' ? closingAngle(code, at + 1) : undefined;
      if (end === undefined || !opensLaunch(code, end + 1)) continue;
      const given = inside({ first: at + 1, last: end });
      const parts = splitAtCommas(code, given).map((part) => textsIn(code, part).join(' '));
      const isComplete = parameters.slice(parts.length).every((words) => words.includes('='));
      if (isComplete && textsIn(code, given).every(isKnown)) return `${name}<${parts.join(', ')}>`;
    }
  }
  const guess = ([first = '']: string[]) =>
    /^(typename|class)$/.test(first) ? 'float' : first === 'bool' ? 'true' : '16';
  return `${name}<${parameters
    .filter((words) => !words.includes('='))
    .map(guess)
    .join(', ')}>`;
}

function guessSizes({ definition: { file, item }, files, unit }: Subject): Guess {
  const body = textsIn(file.code, item.body ?? item).join(' ');
  const defines = unit.settings.defines.map((define) => `#define ${define.replace('=', ' ')}\n`);
  const text = [...defines, ...files.map(({ source }) => source.text)].join('\n');
  const sizeNamed = (names: string) => {
    const found = new RegExp(
      `(?:#\\s*define\\s+(?:${names})[ \\t]+|\\bconst(?:expr)? [^;()]*\\b(?:${names})\\s*=\\s*)\\(?([1-9][\\d *]*)\\)?\\s*[;,\\n/]`,
    ).exec(text);
    return found?.[1]?.split('*').reduce((total, factor) => total * Number(factor), 1) || undefined;
  };
  if (!/(blockIdx|threadIdx) \. y/.test(body)) return { body, shape: [sizeNamed('N|COUNT|SIZE') ?? 4096] };
  const width = sizeNamed('DIM|WIDTH|W|SIZE|N') ?? 512;
  return { body, shape: [width, sizeNamed('HEIGHT|H') ?? width] };
}

function guessLaunch({ body, shape }: Guess): Pick<LabLaunch, 'grid' | 'block' | 'sharedBytes'> {
  const block = !body.includes('threadIdx') ? [1] : shape.length > 1 ? [16, 16] : [256];
  return { grid: { cover: shape }, block, sharedBytes: body.includes('extern __shared__') ? 256 * 16 : 0 };
}

const guessType = ({ type, elementBytes: bytes }: Slot) => type ?? (bytes % 4 === 0 ? 'f32' : 'u8');

/** Every use of it is an element that is not assigned to. */
function isOnlyRead({ name, isConst }: Slot, { body }: Guess): boolean {
  const indexed = `\\b${name} \\[ (?:[^[\\]]|\\[[^[\\]]*\\])*\\](?: \\. \\w+)*`;
  const mayWrite = `\\b${name} (?!\\[)|(?:&|\\+ ?\\+|- ?-) ${name}\\b|${indexed} (?:(?:[-+*/%&|^]|< ?<|> ?>)? ?= (?!=)|\\+ ?\\+|- ?-)`;
  return isConst || !new RegExp(mayWrite).test(body);
}

function guessBuffer(slot: Slot, { body, shape }: Guess, position: number): Argument {
  const type = guessType(slot);
  const stride = new RegExp(`\\b${slot.name} \\[ (?:[^\\]]*\\* ([34])(?: \\+ \\d)? \\]|([34]) \\*)`).exec(body);
  const channels = slot.type
    ? lanesOf(slot) === 1
      ? Number(stride?.[1] ?? stride?.[2] ?? 1)
      : 1
    : slot.elementBytes / elementBytes(type);
  const isStored = new RegExp(
    `\\b${slot.name} \\[ [^;]*?\\](?: \\. \\w)? = (?!=)|atomic\\w+ \\( (& )?${slot.name}\\b`,
  ).test(body);
  const isInput = slot.isConst || (!isStored && new RegExp(`\\b${slot.name} \\[`).test(body));
  return {
    shape,
    ...(!slot.type && { type }),
    ...(channels > 1 && { channels }),
    ...(isInput && { fill: 'random', seed: position + 1 }),
  };
}

function guessValue(slot: Slot, { shape: [width = 1, height] }: Guess): WrittenArgument {
  const [{ name }, type] = [slot, guessType(slot)];
  const numbers = (slot.elementBytes * slot.elements) / elementBytes(type);
  if (!slot.type || slot.elements > 1) return { ...(!slot.type && { type }), fill: 'random' };
  if (numbers > 1)
    return /mouse|pointer|cursor/i.test(name)
      ? { bind: 'mouse' }
      : { value: Array<number>(numbers).fill(isFloat(type) ? 0.5 : 1) };
  if (/^(t|time|seconds|ticks?|frame)$/i.test(name)) return { bind: isFloat(type) ? 'time' : 'frame' };
  const mouse = /^mouse_?(x|y|down)$/i.exec(name)?.[1]?.toLowerCase();
  if (mouse) return { bind: mouse === 'x' ? 'mouseX' : mouse === 'y' ? 'mouseY' : 'mouseDown' };
  if (slot.isBoolean) return true;
  if (isFloat(type)) return { value: 1, min: -2, max: 2 };
  const fitted = (value: number) => Math.min(value, rangeOf(type)[1]);
  if (/^(h|ny|rows)$|height/i.test(name)) return fitted(height ?? 1);
  if (/pitch/i.test(name)) return fitted(4 * width);
  if (/^(w|nx|cols|columns|size|dim|stride|[mnk]|len|length|count|num\w*)$|width/i.test(name)) return fitted(width);
  return { value: /iter|step/i.test(name) ? 100 : 1, min: 0, max: fitted(255) };
}

function zeroValue(slot: Slot): WrittenArgument {
  if (!slot.type || slot.elements > 1) return { ...(!slot.type && { type: guessType(slot) }), fill: 'zeros' };
  const lanes = lanesOf(slot) ?? 1;
  return lanes > 1 ? Array<number>(lanes).fill(0) : 0;
}

/** Those that have no value of their own, and that device code uses. */
function unsetConstants({ files }: Subject): string[] {
  const mentions = (name: string) =>
    files.some(({ items, code }) =>
      items.some(
        (item) =>
          item.parameters &&
          item.head.some((word) => /^__(global|device)__$/.test(word)) &&
          textsIn(code, item).includes(name),
      ),
    );
  return files
    .flatMap(({ items }) => items)
    .filter(
      ({ head, parameters }) =>
        head.includes('__constant__') && !parameters && !head.some((word) => /^(=|\{|\*|const|extern)$/.test(word)),
    )
    .flatMap(({ names, scope }) => names.filter(mentions).map((name) => [...scope, name].join('::')));
}

function chooseName(build: PreparedBuild, { file, kernel, launch }: ProposalRequest): string {
  const launches: Map<string, LabLaunch> = build.configured.launches;
  const isOwn = (one: LabLaunch) =>
    unqualifiedName(one.kernel) === kernel && (!one.source || path.basename(one.source) === path.basename(file));
  const own = [...launches].filter(([, one]) => isOwn(one));
  const existing = launch ?? (own.find(([, one]) => one.arguments) ?? own[0])?.[0];
  if (existing) return existing;
  const stem = launchNameSchema.safeParse(kernel).success ? kernel : `run_${kernel.replace(/\W/g, '')}`;
  let name = stem;
  for (let number = 2; launches.has(name); number++) name = `${stem}${number}`;
  return name;
}

/** What the launch already says is kept. */
export async function propose(
  request: ProposalRequest,
  lab: Lab,
): Promise<{ launch: string; changes: PropertyChange[] }> {
  const build = await prepareForLab({ ...request, preferred: request.file });
  const name = chooseName(build, request);
  const written: LabLaunch | undefined = build.configured.launches.get(name);
  const found = await findKernel(build, name, written ?? { ...DEFAULT_LAUNCH, kernel: request.kernel }, request.file);
  const { file, item } = found.definition;
  if (textsIn(file.code, item.parameters ?? item).some((word) => /^cuda(Texture|Surface)Object_t$/.test(word))) {
    throw new UserError(
      'lab-unsupported',
      t`${request.kernel} takes a texture or a surface, which the Lab cannot make.`,
      {
        fix: t`Run the program with F5, or pass a pointer.`,
      },
    );
  }
  const kernel = written?.kernel.includes('<') ? written.kernel : instantiation(found);
  const names = [
    ...Object.keys(written?.constants ?? {}).filter((one) => isDeclared(found, one)),
    ...unsetConstants(found),
  ];
  const constants = Object.fromEntries(names.map((one) => [one, 0]));
  const slots = await lab.slotsOf({ ...found, launch: { ...found.launch, kernel, constants } });

  const guess = guessSizes(found);
  if (written && !Array.isArray(written.grid)) guess.shape = written.grid.cover;
  const pointers = slots.filter(({ isPointer }) => isPointer);
  const hasOutput = pointers.some((slot) => !isOnlyRead(slot, guess));
  const valueOf = (slot: Slot, position: number): WrittenArgument => {
    const given = written?.[slot.group]?.[slot.name];
    if (given !== undefined && isOfKind(slot, argumentOf(given))) return given;
    // An input that is not const would otherwise be shown in place of the result.
    if (slot.isPointer)
      return {
        ...guessBuffer(slot, guess, position),
        ...(hasOutput && !slot.isConst && isOnlyRead(slot, guess) && { show: false }),
      };
    // A constant that a working launch leaves out is zero, and its picture should not change.
    return slot.group === 'constants' && written?.arguments && given === undefined
      ? zeroValue(slot)
      : guessValue(slot, guess);
  };
  const valuesOf = (group: Slot['group']) =>
    Object.fromEntries(
      slots.filter((slot) => slot.group === group).map((slot, position) => [slot.name, valueOf(slot, position)]),
    );
  const source = posixPath(path.relative(build.project.folder, request.file));
  const change = (field: keyof LabLaunch, keys: string[], value?: PropertyChange['edit']['value']): PropertyChange => {
    const { address, keyPath } = homeOf(found, field);
    return { address, edit: { keyPath: [...keyPath, ...keys], value } };
  };
  const sizes = written ? {} : { source, ...guessLaunch(guess) };
  const fields = Object.entries({ ...(kernel !== written?.kernel && { kernel }), ...sizes });
  // One edit for each name leaves the comments about the others alone.
  const values = (['arguments', 'constants'] as const).flatMap((group) => {
    const [before, after] = [written?.[group] ?? {}, valuesOf(group)];
    return Object.keys({ ...before, ...after })
      .filter((key) => before[key] !== after[key])
      .map((key) => change(group, [key], after[key]));
  });
  return {
    launch: name,
    changes: [...fields.map(([field, value]) => change(field as keyof LabLaunch, [], value)), ...values],
  };
}
