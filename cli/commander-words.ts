/** Commander writes its own parts of help and of usage errors in English. */
import { Help, type HelpConfiguration } from 'commander';
import { anyOf, clauses, listed, sentences, t } from '../protocol/i18n';
import { columnsOf } from '../protocol/words';

/** Commander breaks lines only at white space, which Chinese has little of and this counts as. */
const BREAK = '\ufeff';

export const helpWords: HelpConfiguration = {
  styleTitle: (title) =>
    ({ 'Usage:': t`Usage:`, 'Arguments:': t`Arguments:`, 'Options:': t`Options:`, 'Commands:': t`Commands:` })[title] ??
    title,
  optionDescription: (option) => withValues(option),
  argumentDescription: (argument) => withValues(argument),
  displayWidth: (text) => columnsOf(text.replaceAll(BREAK, '')),
  boxWrap(this: Help, text, width) {
    const breakable = text.replace(/(?<=[，、；：])|(?=（)/g, BREAK);
    return Help.prototype.boxWrap.call(this, breakable, width).replaceAll(BREAK, '');
  },
};

function withValues(item: { description: string; argChoices?: string[]; defaultValue?: unknown }): string {
  const { description, argChoices, defaultValue } = item;
  const values = clauses(
    ...(argChoices ? [t`choices: ${listed(argChoices.map((choice) => JSON.stringify(choice)))}`] : []),
    ...(defaultValue === undefined ? [] : [t`default: ${JSON.stringify(defaultValue)}`]),
  );
  return values ? t`${description} (${values})` : description;
}

const USAGE_ERRORS: [RegExp, (...parts: string[]) => string][] = [
  [/^missing required argument '(.*)'$/, (name) => t`The argument <${name}> is missing.`],
  [/^option '(.*)' argument missing$/, (option) => t`The option ${option} needs a value.`],
  [/^required option '(.*)' not specified$/, (option) => t`The option ${option} is required.`],
  [/^unknown option '(.*)'$/s, (option) => t`There is no option ${option}.`],
  [/^unknown command '(.*)'$/s, (command) => t`There is no command named "${command}".`],
  [
    /^too many arguments.* Expected (\d+) .* got (\d+)\.$/,
    (most, given) => t`There are too many arguments: ${given}, where the most is ${most}.`,
  ],
  [
    /^option '(.*?)' argument '(.*)' is invalid\. (.*)$/s,
    (option, value, reason) => {
      const choices = /^Allowed choices are (.*)\.$/.exec(reason)?.[1];
      return sentences(
        t`"${value}" is not valid for ${option}.`,
        choices ? t`Choose from ${listed(choices.split(', '))}.` : reason,
      );
    },
  ],
  [/^\(outputHelp\)$/, () => t`Name one of these commands.`],
];

/** Restates the message of a `CommanderError`. */
export function usageMessage(original: string): string {
  const [message = '', similar] = original.replace(/^error: /, '').split(/\n\(Did you mean (?:one of )?(.*)\?\)$/);
  const restated = USAGE_ERRORS.flatMap(([pattern, restate]) => {
    const match = pattern.exec(message);
    return match ? restate(...match.slice(1)) : [];
  });
  return sentences(restated[0] ?? message, similar && t`Did you mean ${anyOf(similar.split(', '))}?`);
}
