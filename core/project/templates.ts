import { readdir, readFile, rm } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { listed, t } from '../../protocol/i18n';
import type { Template, Thumbnail } from '../../protocol/workspace';
import { installedPath } from '../paths';
import { writeNewFile } from '../text/text-file';
import { UserError } from '../user-error';

/** The folders of `native-kernels/samples`, in the order to learn from them. */
export const TEMPLATES: Template[] = [
  {
    name: 'julia',
    title: t`Julia set`,
    description: t`One thread for each pixel, with its launch sizes in the project.`,
  },
  { name: 'device-query', title: t`Device query`, description: t`List the devices and their limits.` },
  { name: 'vector-add', title: t`Vector add`, description: t`Allocate, copy, launch and check for errors.` },
  { name: 'reduction', title: t`Reduction`, description: t`Sum an array with shared memory, barriers and an atomic.` },
  {
    name: 'matrix-product',
    title: t`Tiled matrix product`,
    description: t`Reuse what a block loads into shared memory.`,
  },
  { name: 'ray-tracer', title: t`Ray tracer`, description: t`Spheres and shadows, with the scene in constant memory.` },
  { name: 'heat', title: t`Heat animation`, description: t`A stencil on two buffers, steered from the keyboard.` },
  { name: 'image-filter', title: t`Image filter`, description: t`Find edges in pitched memory, through a texture.` },
  { name: 'cpp-host', title: t`C++ host`, description: t`Call a kernel from plain C++ through an extern "C" wrapper.` },
  { name: 'library', title: t`Library`, description: t`A DLL or .so with a C interface, called from Python.` },
  { name: 'mex', title: t`MEX file`, description: t`Call a kernel from MATLAB or Octave.` },
  { name: 'opencv', title: 'OpenCV', description: t`Blur a cv::Mat with a kernel, and check it against OpenCV.` },
  { name: 'opencl', title: 'OpenCL', description: t`A C host program and a .cl kernel, for any OpenCL driver.` },
];

export const thumbnailPath = (name: string, extension: 'png' | 'txt'): string =>
  installedPath('resources', 'thumbnails', `${name}.${extension}`);

/** A sample that draws nothing is shown by what it prints. */
export async function thumbnailOf(name: string): Promise<Thumbnail> {
  const picture = thumbnailPath(name, 'png');
  if (existsSync(picture)) return { pictureUrl: `data:image/png;base64,${await readFile(picture, 'base64')}` };
  return { text: await readFile(thumbnailPath(name, 'txt'), 'utf8') };
}

/** Copies a template into `folder`, which may exist as long as nothing in it would be replaced. */
export async function createProject(template: string, folder: string): Promise<void> {
  const templates = TEMPLATES.map(({ name }) => name);
  if (!templates.includes(template)) {
    throw new UserError('usage', t`There is no template "${template}". Choose from: ${listed(templates)}.`);
  }
  const source = installedPath('native-kernels', 'samples', template);
  const names = await readdir(source);
  const taken = names.find((name) => existsSync(path.join(folder, name)));
  if (taken !== undefined) {
    throw new UserError('file-exists', t`${path.join(folder, taken)} already exists. Choose another folder.`);
  }
  const made: string[] = [];
  try {
    for (const name of names) {
      await writeNewFile(path.join(folder, name), await readFile(path.join(source, name)));
      made.push(path.join(folder, name));
    }
  } catch (error) {
    // Half a project would be in the way of the next attempt.
    await Promise.allSettled(made.map((file) => rm(file)));
    throw error;
  }
}
