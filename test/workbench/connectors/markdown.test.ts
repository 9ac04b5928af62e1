import fc from 'fast-check';
import { segmentsOf } from '../../../src/workbench/connectors/markdown/segments.js';
import { splitMarkdown } from '../../../src/workbench/connectors/markdown/split.js';
import { withoutQuickActions } from '../../../src/workbench/connectors/platforms/code-hosts/quick-actions.js';
import { toSlackMarkdown } from '../../../src/workbench/connectors/platforms/slack/slack-markdown.js';

const PIECES = ['\n', '\n', '\n\n', '\r', ' ', '  ', '```', '\n```\n', '````', '~~~', '`', '\\', '> ', '>>>', '- '];
const WORDS = ['词', '😀', '/merge', '\n/merge\n', '<', '<a>', '<!channel>', '<@U1>', '@here'];
const markdown = (maxLength) =>
  fc.array(fc.constantFrom(...PIECES, ...WORDS), { maxLength, size: 'max' }).map((pieces) => pieces.join(''));
const always = (arbitrary, check, numRuns = 1000) => fc.assert(fc.property(arbitrary, check), { seed: 12, numRuns });

it('loses nothing in finding code', () => {
  always(markdown(40), (text) => [...segmentsOf(text)].map((segment) => segment.text).join('') === text);
});

describe('splitting', () => {
  const split = (text, max) => splitMarkdown(text, max, (part) => part);
  const [a, b] = ['a'.repeat(120), 'b'.repeat(120)];

  it.each([
    ['keeps what fits', `${a}\n\nend`, [`${a}\n\nend`]],
    ['prefers the end of a paragraph', `${a}\n\nx\ny ${b}`, [a, `x\ny ${b}`]],
    ['cuts no emoji in two', `x${'😀'.repeat(100)}`, [`x${'😀'.repeat(99)}`, '😀']],
    ['carries a code block over', `~~~sh\n${a}\n${b}\n~~~`, [`~~~sh\n${a}\n~~~`, `~~~sh\n${b}\n~~~`]],
    ['makes no blank part', `${a}${' '.repeat(500)}`, [a + ' '.repeat(80)]],
  ])('%s', (_name, text, parts) => {
    expect(split(text, 200)).toEqual(parts);
  });

  it('gives well-formed parts that fit once rendered, and that hold every word in order', () => {
    const words = (text) => text.replace(/[^a-z词😀<@/]/gu, '');
    const check = (text) => {
      const parts = splitMarkdown(text, 300, toSlackMarkdown);
      expect(parts.filter((part) => toSlackMarkdown(part).length > 300 || !part.isWellFormed())).toEqual([]);
      expect(words(parts.join(''))).toBe(words(text));
    };
    always(markdown(400), check, 200);
  });
});

describe('for Slack', () => {
  it.each([
    ['keeps markup', '# Hi\n> **a** & [b](https://b.example) <https://c.example>', undefined],
    ['keeps code', '`a < b`\n```html\n<!DOCTYPE html>\n<a>\n```', undefined],
    ['escapes mentions and tags', '<!channel> \\<@U1> <a>', '&lt;!channel> &lt;@U1> &lt;a>'],
    ['breaks a mention in code', '`<!here>`', '`<\u200b!here>`'],
    ['breaks the other ways to write one', '@here [x](!channel)', '@\u200bhere [x](\u200b!channel)'],
  ])('%s', (_name, text, expected) => {
    expect(toSlackMarkdown(text)).toBe(expected ?? text);
  });

  it('leaves no mention, in code or out of it', () => {
    always(markdown(40), (text) => !/<[!@]\w/.test(toSlackMarkdown(text)));
  });
});

describe('for GitLab', () => {
  it.each([
    ['escapes a command, and no path', '/merge\n/usr/bin/env and/or', '\\/merge\n/usr/bin/env and/or'],
    ['sees through a carriage return', 'ok\n\n/\rmerge', 'ok\n\n\\/merge'],
    ['sees a letter that only folds to ASCII', '/loc\u212a', '\\/loc\u212a'],
    ['keeps a block of code', '```\n/data 40G\n```\n/close', '```\n/data 40G\n```\n\\/close'],
    ['keeps indented code', 'Disks:\n\n    /data 40G', 'Disks:\n\n    /data 40G'],
    ['does not take a span for a fence', '```a```\n/merge', '```a```\n\\/merge'],
    ['indents a span', '`a\n/data 40G`', '`a\n /data 40G`'],
    ['indents a block that a quote may end', '>>>\n```\n>>>\n/merge', '>>>\n ```\n >>>\n /merge'],
    ['indents a block that HTML may swallow', '<p>\n```\n\n/merge\n```', '<p>\n ```\n \n /merge\n ```'],
    ["indents a line that ends a list's block", '- ```\n/merge', '- ```\n /merge'],
  ])('%s', (_name, text, expected) => {
    expect(withoutQuickActions(text)).toBe(expected);
  });

  it('starts a line with a command only inside a plain fence, with nothing doubtful before it', () => {
    always(markdown(25), (text) => {
      let [fence, isDoubtful] = ['', false];
      for (const line of withoutQuickActions(text).split('\n')) {
        if (/^\/merge(\s|$)/.test(line) && (fence === '' || isDoubtful)) return false;
        if (fence !== '') fence = new RegExp(`^ {0,3}${fence}+ *$`).test(line) ? '' : fence;
        else if (/^`{3,}[^`]*$/.test(line)) fence = /^`+/.exec(line)[0];
        else isDoubtful ||= /^ *(<|>>>)|```|~~~/.test(line);
      }
      return true;
    });
  });
});
