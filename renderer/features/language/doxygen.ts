import { t } from '../../../protocol/i18n';

const HEADINGS: Record<string, string> = { param: t`Parameter`, return: t`Returns:`, sa: t`See also:`, note: t`Note:` };

/** Makes the toolkit's comments readable. In Markdown, clangd doubles their backslashes. Code blocks stay as they are. */
export function withoutDoxygen(text: string): string {
  return text.replace(
    /```[^]*?```|(?<!\S)\\{1,2}(brief|ref|[pcaeb]|param|return|sa|note|note(?:fnerr|\\?_[\w\\]+))(?!\S)[ \t]*/g,
    (whole, command?: string) => (command === undefined ? whole : HEADINGS[command] ? `${HEADINGS[command]} ` : ''),
  );
}
