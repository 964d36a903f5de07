import fs from 'node:fs';
import path from 'node:path';
import GithubSlugger from 'github-slugger';
import { marked } from 'marked';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';

function readPage(file: string) {
  const slugger = new GithubSlugger();
  const anchors: string[] = [];
  const links: { target: string; anchor?: string }[] = [];
  void marked.walkTokens(marked.lexer(fs.readFileSync(file, 'utf8')), (token) => {
    if (token.type === 'heading') anchors.push(slugger.slug(token.text));
    if ((token.type !== 'link' && token.type !== 'image') || URL.canParse(token.href)) return;
    const [name, anchor] = decodeURI(token.href).split('#');
    links.push({ target: name ? path.posix.join(path.posix.dirname(file), name) : file, anchor });
  });
  return { anchors, links };
}

const pages = new Map(globSync(['*.md', 'docs/*.md']).map((file) => [file, readPage(file)]));
const targetsOf = (files: string[]) => files.flatMap((file) => pages.get(file)?.links ?? []).map((link) => link.target);

test('every link leads to a file, and to a heading if it names one', () => {
  const broken = [...pages].flatMap(([file, { links }]) =>
    links
      .filter(({ target, anchor }) => (anchor ? !pages.get(target)?.anchors.includes(anchor) : !fs.existsSync(target)))
      .map((link) => ({ file, ...link })),
  );
  expect(broken).toEqual([]);
});

test('the README lists every page, and every picture is shown', () => {
  expect(targetsOf(['README.md'])).toEqual(expect.arrayContaining(globSync('docs/*.md')));
  expect(targetsOf([...pages.keys()])).toEqual(expect.arrayContaining(globSync('docs/images/*')));
});
