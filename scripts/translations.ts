/** `npm run translations -- [--write] [AREA...]`. See docs/translating.md. */
import path from 'node:path';
import { parseArgs } from 'node:util';
import { catalogueFolder, readCatalogues } from '../core/locale/locale';
import { writeAtomically } from '../core/text/text-file';
import { allMessages, areaOf, catalogueFaults } from './messages';

const { values, positionals } = parseArgs({ options: { write: { type: 'boolean' } }, allowPositionals: true });
const isChosen = (area: string) => positionals.length === 0 || positionals.some((start) => area.startsWith(start));
const messages = allMessages();

if (values.write) {
  const catalogues = readCatalogues('zh-CN');
  const known = new Map([...catalogues.values()].flatMap(Object.entries<string>).filter(([, text]) => text));
  for (const area of new Set([...catalogues.keys(), ...messages.map(({ file }) => areaOf(file))].filter(isChosen))) {
    const keys = messages.filter(({ file }) => areaOf(file) === area).map(({ key }) => key);
    const catalogue = Object.fromEntries(keys.map((key) => [key, catalogues.get(area)?.[key] || known.get(key) || '']));
    const file = path.join(catalogueFolder('zh-CN'), `${area}.json`);
    await writeAtomically(file, Buffer.from(`${JSON.stringify(catalogue, null, 2)}\n`));
  }
}

const faults = catalogueFaults(messages, readCatalogues('zh-CN')).filter(({ area }) => isChosen(area));
for (const { text } of faults) console.log(text);
process.exitCode = faults.length > 0 ? 1 : 0;
