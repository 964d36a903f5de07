import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isDeviceChoice, parseDeviceChoice } from '../../../protocol/build';
import { TestProject } from '../../../testing/project';
import { responseFileText } from '../../process/quoting';
import { hostsInConfig } from './hosts';
import { PathMap } from './path-map';

const mirror = '/home/me/.cache/w/files';

it('finds the hosts of an ssh config and of the files that it includes', async () => {
  const home = new TestProject(
    {
      '.ssh/config':
        '\uFEFF# Host hidden\r\nHost a "b" *.lab !c # d\r\n  host=e\r\nInclude conf.d/* ~/more missing\r\nHost -oBad f',
      '.ssh/conf.d/2': 'Host h\nInclude config',
      '.ssh/conf.d/1': 'HOST g\nHostName not-an-alias',
      more: 'Host i',
    },
    'my home [1]',
  );
  expect(await hostsInConfig(home.path('.ssh/config'), home.folder)).toEqual('abeghif'.split(''));
});

it('takes no device for a host unless ssh and a shell would see only a name', () => {
  expect(['cpu', 'me@box.lab:gpu', 'box'].map(parseDeviceChoice)).toEqual([
    { kind: 'cpu' },
    { host: 'me@box.lab', kind: 'gpu' },
    { host: 'box', kind: 'auto' },
  ]);
  expect(['', '-V', 'me@-oX', '-l@box', 'a b', 'a;b', '$(id)', 'a\n', 'a%h', ':cpu'].filter(isDeviceChoice)).toEqual(
    [],
  );
});

it("translates our paths wherever an option can hold them, and leaves the host's own", () => {
  const map = new PathMap({ mirror, local: ['/home/me'], own: ['/home/me/.cache/w', '/home/me/cuda'] }, false);
  for (const text of ['@', '-I@/a', '-iquote@', '-Xcompiler=-O2,-I@,-L@/b', '-DIN="@/a b"', '@/a:@/b'])
    expect(map.toRemote(text.replaceAll('@', '/home/me'))).toBe(text.replaceAll('@', `${mirror}/home/me`));
  for (const text of ['/home/men', '/srv/home/me', '-I/home/me/cuda/include', `${mirror}/home/me/a`])
    expect(map.toRemote(text)).toBe(text);
  expect(map.sourceToRemote('#line 1 "/home/me/a"\nopen("/home/me/a");')).toBe(
    `#line 1 "${mirror}/home/me/a"\nopen("/home/me/a");`,
  );
});

it('translates a folder of any name once, and back, in a response file too', () => {
  const names = fc.string({ unit: fc.constantFrom(...'a 项"\\\'$&,:=@.[*'.split('')), minLength: 1 });
  const holds = (name: string) => {
    const [root, map] = [`/p/${name}`, new PathMap({ mirror, local: [`/p/${name}`], own: [mirror] }, false)];
    expect(map.toRemote(responseFileText([`-I${root}/x`], 'gcc'))).toBe(
      responseFileText([`-I${mirror}${root}/x`], 'gcc'),
    );
    expect(map.toLocal(map.toRemote(map.toRemote(`${root}/x`)))).toBe(`${root}/x`);
  };
  fc.assert(fc.property(names, holds), { seed: 1 });
});

it('gives the paths of Windows a form that Linux takes', () => {
  const map = new PathMap({ mirror, local: ['C:\\My Work'], own: [mirror] }, true);
  expect(map.toRemote('-IC:\\My Work\\a b/c')).toBe(`-I${mirror}/C/My Work/a b/c`);
  expect(map.toRemote(responseFileText(['-IC:\\My Work\\a'], 'gcc'))).toBe(`"-I${mirror}/C/My Work/a"\n`);
  expect(map.toLocal(`${mirror}/C/My Work/a.h:3: error`)).toBe('C:/My Work/a.h:3: error');
});
