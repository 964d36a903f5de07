import { CMAKE } from './cmake';
import { COMPILE } from './compile';
import { DEVICE_CODE } from './device-code';
import { LINK } from './link';
import { LOAD } from './load';
import { RUNTIME } from './runtime';
import { TOOLCHAIN } from './toolchain';
import { WRAPPERS } from './wrappers';

/** What a source of text can hold. In each list the first entry that matches wins, so the specific ones come first. */
export const CATALOGUE = {
  build: [...TOOLCHAIN, ...CMAKE, ...COMPILE, ...DEVICE_CODE, ...LINK],
  program: [...LOAD, ...RUNTIME],
  log: [...LOAD, ...WRAPPERS, ...TOOLCHAIN, ...CMAKE, ...COMPILE, ...DEVICE_CODE, ...LINK, ...RUNTIME],
};

export type Origin = keyof typeof CATALOGUE;
