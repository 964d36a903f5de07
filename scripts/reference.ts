/** The pages and schemas that are derived from the property and command declarations. */
import type { Command } from 'commander';
import { program } from '../cli/program';
import { PROPERTIES, PROPERTY_KEYS, type PropertyKey } from '../protocol/properties';
import { PAGES, type PropertyType } from '../protocol/property-types';
import { sheetJsonSchema } from '../protocol/sheet-schema';

const NOTICE = '<!-- Written by "npm run reference". -->';

const code = (text: string) => `\`${text}\``;
const row = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
const table = (titles: string[], rows: string[][]) => [titles, titles.map(() => '---'), ...rows].map(row).join('\n');

function describeType(type: PropertyType): string {
  if (type.kind === 'choice') return type.choices.map(code).join(', ');
  if (type.kind === 'integer') return `${type.min} to ${type.max}`;
  return type.kind;
}

function propertyRow(key: PropertyKey): string[] {
  const { label, help, type, default: usual, debugDefault, visualStudio, scope } = PROPERTIES[key];
  const inDebug = debugDefault === undefined ? '' : `; in Debug ${code(JSON.stringify(debugDefault))}`;
  const place = { file: '', target: ' Not per file.', project: ' Project only.', 'only-file': ' Per file only.' }[
    scope
  ];
  const meaning = `**${label}.** ${help}${place}`;
  return [code(key), describeType(type), code(JSON.stringify(usual)) + inDebug, meaning, visualStudio ?? ''];
}

function propertyPage(): string[] {
  const sections = PAGES.flatMap((page) => [
    `## ${page}`,
    table(
      ['Key', 'Values', 'Default', 'Meaning', 'In Visual Studio'],
      PROPERTY_KEYS.filter((key) => PROPERTIES[key].page === page).map(propertyRow),
    ),
  ]);
  const introduction = 'A dotted key is nested in the file. [Projects](projects.md) explains layers, lists and macros.';
  return ['# Properties', introduction, ...sections];
}

function commandSections(parent: Command, names: string[] = []): string[] {
  const help = (command: Command) => command.configureHelp({ helpWidth: 120 }).helpInformation();
  return parent
    .createHelp()
    .visibleCommands(parent)
    .filter((command) => command.name() !== 'help')
    .flatMap((command) => {
      const own = [...names, command.name()];
      const heading = `#${'#'.repeat(own.length)} ${own.join(' ')}`;
      return [heading, `\`\`\`\n${help(command)}\`\`\``, ...commandSections(command, own)];
    });
}

function commandPage(): string[] {
  return [
    '# Commands',
    '[Building and running](building.md#the-command-line) covers output and exit status.',
    ...commandSections(program),
  ];
}

/** By path from the repository's root. */
export function referenceFiles(): Record<string, string> {
  const page = (parts: string[]) => `${[NOTICE, ...parts].join('\n\n')}\n`;
  const json = (value: unknown) => `${JSON.stringify(value)}\n`;
  return {
    'docs/properties.md': page(propertyPage()),
    'docs/commands.md': page(commandPage()),
    'resources/schemas/project.schema.json': json(sheetJsonSchema('project')),
    'resources/schemas/sheet.schema.json': json(sheetJsonSchema('sheet')),
  };
}
