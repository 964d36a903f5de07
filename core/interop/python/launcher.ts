/** Writes a Python module that holds one kernel's source, and launches it with CuPy or PyCUDA. */
import path from 'node:path';
import { LAUNCHER_TITLES, type LauncherLibrary } from '../../../protocol/library';
import { dimensions } from '../../../protocol/launch';
import { flagsFor } from '../../../protocol/properties';
import { C_HEADERS, deviceSource } from '../../lab/device-source';
import { findSubject, type LabRequest, type Subject } from '../../lab/subject';
import { inside, splitAtCommas, textsIn } from '../../source/token-ranges';
import { declaredSizes } from './array-sizes';
import { readAliases, readParameter, scalarOf, type Aliases } from './c-types';
import {
  assembleModule,
  functionName,
  pythonLines,
  pythonName,
  pythonText,
  pythonTuple,
  scalarHint,
  writePython,
} from './python-text';

const LAUNCH_OPTIONS = ['grid', 'cover', 'block', 'shared_bytes', 'stream'];

/** NVRTC has no C library, and all that kernels commonly take from it is these. */
const FOR_NVRTC = `#include <cuda/std/cfloat>
#include <cuda/std/climits>
#include <cuda/std/cstdint>
${['8', '16', '32', '64'].map((bits) => `using cuda::std::int${bits}_t;\nusing cuda::std::uint${bits}_t;\n`).join('')}`;

/** The kernel and what it uses, with the project's headers written in where they were included. */
function standAloneSource({ files, sources, launch, unit, build }: Subject, library: LauncherLibrary): string {
  const defines = unit.settings.defines;
  const texts = deviceSource(files, { roots: [launch.kernel], defines, hasLibrary: library === 'pycuda' });
  const written = new Set<string>();
  let needsCLibrary = false;
  function inline(file: string): string {
    if (written.has(file)) return '';
    written.add(file);
    const edges = files.find(({ source }) => source.file === file)?.edges ?? [];
    const text = (texts.get(file) ?? '').replace(/^\s*#\s*pragma\s+once.*/gm, '');
    return text.replace(/^[ \t]*#\s*include\s*["<](.*?)[">].*/gm, (line, name: string) => {
      const edge = edges.find(({ include }) => include.name === name);
      if (edge) return texts.has(edge.target) ? inline(edge.target) : `#include ${pythonText(edge.target)}`;
      if (Object.hasOwn(build.headers, name)) return build.headers[name] ?? '';
      if (library === 'pycuda' || !C_HEADERS.includes(name)) return line;
      needsCLibrary ||= /int|float|limits/.test(name);
      return '';
    });
  }
  const code = sources.map(inline).join('\n');
  const macros = defines.map(
    (define) => `#define ${define.includes('=') ? define.replace('=', ' ') : `${define} 1`}\n`,
  );
  return `${needsCLibrary ? FOR_NVRTC : ''}${macros.join('')}${code.replace(/\n{3,}/g, '\n\n').trim()}\n`;
}

/** In `blur<float, 3>`, the template's first parameter stands for float. */
function withTemplateArguments(aliases: Aliases, { launch, definition: { file, item } }: Subject): Aliases {
  const head = textsIn(file.code, item).join(' ');
  const parameters = /^template < (.*?) >/.exec(head)?.[1]?.split(',') ?? [];
  const values = /<(.*)>/.exec(launch.kernel)?.[1]?.split(',') ?? [];
  const pairs = values.map(
    (value, index) => [/(\w+)\s*(=|$)/.exec(parameters[index] ?? '')?.[1] ?? '', value.trim().split(/\s+/)] as const,
  );
  return new Map([...aliases, ...pairs.map(([name, words]): [string, string[]] => [name, [...words]])]);
}

function readArguments(subject: Subject): { declared: string; passed: string }[] {
  const { files, unit, definition } = subject;
  const { code } = definition.file;
  const list = inside(definition.item.parameters ?? definition.item);
  const aliases = withTemplateArguments(
    readAliases(
      files.map(({ source }) => source),
      [unit.settings.defines],
    ),
    subject,
  );
  const ranges = /^(void)?$/.test(textsIn(code, list).join('')) ? [] : splitAtCommas(code, list);
  return ranges.map((range, index) => {
    const { name: written, type, words } = readParameter(code, range, index, aliases);
    const [name, scalar] = [pythonName(written, LAUNCH_OPTIONS), scalarOf(type)];
    const dtype = type.dtype && type.pointers < 2 ? pythonText(type.dtype) : 'None';
    const checked = (check: string, more = '') => `${check}(${pythonText(name)}, ${dtype}, ${name}${more})`;
    if (scalar) return { declared: `${name}: ${scalarHint(scalar)}`, passed: checked('_number') };
    if (type.pointers === 0) return { declared: `${name}: _Any`, passed: checked('_by_value') };
    const least = declaredSizes(words, aliases, [])?.reduce((count, size) => count * Number(size), type.lanes);
    return { declared: `${name}: _Any`, passed: checked('_device_array', least ? `, ${least}` : '') };
  });
}

function launcherText(subject: Subject, library: LauncherLibrary): string {
  const { name, launch, unit } = subject;
  const parameters = readArguments(subject);
  const options = flagsFor('nvcc', unit.settings, ['standard', 'cuda.maxRegisters', 'cuda.fastMath']).map(
    (flag) => `-${flag}`,
  );
  const sizes = (values: number[]) => pythonTuple(dimensions(values));
  const { grid, block, sharedBytes } = launch;
  const signature = [
    ...parameters.map(({ declared }) => declared),
    '*',
    'grid: _Sequence[int] | None = None',
    `cover: _Sequence[int] | None = ${Array.isArray(grid) ? 'None' : sizes(grid.cover)}`,
    `block: _Sequence[int] = ${sizes(block)}`,
    `shared_bytes: int = ${sharedBytes}`,
    'stream: _Any = None',
  ];
  const chosenGrid = Array.isArray(grid) ? `grid or (None if cover else ${sizes(grid)})` : 'grid';
  const body = `SOURCE = ${pythonLines(`\n${standAloneSource(subject, library)}`)}

kernel = _kernel = _Kernel(SOURCE, ${pythonText(launch.kernel)}, [${options.map(pythonText).join(', ')}])


def ${functionName(name)}(
${signature.map((line) => `    ${line},\n`).join('')}) -> None:
    """Launches the kernel, in \`grid\` blocks or else in as many as give \`cover\` threads. It does not wait."""
    _arguments = [
${parameters.map(({ passed }) => `        ${passed},\n`).join('')}    ]
    _kernel.launch(_arguments, _blocks(${chosenGrid}, cover or (1,), block), _three(block), shared_bytes, stream)`;
  const summary = `The launch ${name} of ${launch.kernel}, for ${LAUNCHER_TITLES[library]}.`;
  return assembleModule(summary, ['checks', 'launch', `with_${library}`], body);
}

/** Gives the file's path. */
export async function exportLauncher(request: LabRequest, library: LauncherLibrary, folder?: string): Promise<string> {
  // Nothing is compiled, and the GPU's libraries must not be refused for want of one here.
  const subject = await findSubject({ ...request, toRun: false });
  const file = path.resolve(folder ?? subject.build.project.folder, `${subject.name}_${library}.py`);
  await writePython(file, launcherText(subject, library));
  return file;
}
