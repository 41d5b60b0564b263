import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { engineTranslator, withoutCommands } from '../../src/shared/engine-text';
import { chooseLanguage, languages } from '../../src/shared/languages';

const sourceOf = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => fs.readFileSync(`${folder}/${file}`, 'utf8'))
    .join('\n');

const literal = String.raw`(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")`;
const literalsAfter = (lead: string, source: string) => [
  ...new Set(
    [...source.matchAll(new RegExp(`${lead}(${literal})`, 'g'))].map(([, text]) =>
      text.slice(1, -1).replace(/\\(.)/g, '$1'),
    ),
  ),
];
const placeholders = (text: string) => [...new Set(text.match(/\{\{\w+\}\}/g))].sort().join(' ');

const engineSource = sourceOf('src/main');
const windowTexts = literalsAfter(String.raw`\b(?:t\(\s*|tn\(\s*${literal},\s*)`, sourceOf('src'));
const fixedEngineTexts = literalsAfter(String.raw`(?:\(\{ step: |appendNotice\([\w.]+, '\w+', )`, engineSource);

const translations = await Promise.all(
  languages.flatMap(({ tag, load }) => (load ? [load().then(({ default: words }) => ({ tag, words }))] : [])),
);

describe.each(translations)('$tag', ({ tag, words }) => {
  const expectNothingToDo = (tasks: string[]) =>
    expect(tasks.length, `In src/shared/locales/${tag}.json:\n${tasks.join('\n')}\n`).toBe(0);
  const task = (what: string) => (text: string) => `${what}: ${JSON.stringify(text)}`;

  test('has exactly the texts that the window uses', () => {
    expectNothingToDo([
      ...windowTexts.filter((text) => !words.window[text]).map(task('add to "window"')),
      ...Object.keys(words.window)
        .filter((text) => !windowTexts.includes(text))
        .map(task('remove from "window"')),
    ]);
  });

  test('keeps every placeholder', () => {
    expectNothingToDo(
      [...Object.entries(words.window), ...Object.entries(words.engine)]
        .filter(([english, translated]) => placeholders(english) !== placeholders(translated))
        .map(([english]) => task('use the same placeholders as')(english)),
    );
  });

  test("follows the engine's steps and notices", () => {
    // The engine assembles many sentences from parts, so only their opening words can be looked for.
    const opening = (template: string) =>
      /[\w ]{4,10}/.exec(template.replace(/\{\{\w+\}\}/g, '|'))?.[0].trim() ?? template;
    const said = engineSource + Object.values(withoutCommands);
    const efforts = ['Minimal', 'Low', 'Medium', 'High'];
    expectNothingToDo([
      ...fixedEngineTexts.filter((text) => !words.engine[text]).map(task('add to "engine"')),
      ...Object.keys(words.engine)
        .filter((template) => !efforts.includes(template) && !said.includes(opening(template)))
        .map(task('remove from "engine"')),
    ]);
  });

  test('lets no sentence of the engine be taken for another', () => {
    const translate = engineTranslator(words.engine);
    const fill = (text: string) => text.replace(/\{\{\w+\}\}/g, '7').replaceAll('(s)', 's');
    expectNothingToDo(
      Object.keys(words.engine)
        .filter((english) => translate(fill(english)) !== fill(words.engine[english]))
        .map(task('tell apart')),
    );
  });

  test("keeps the user's own words in a notice, whatever they are", () => {
    const translate = engineTranslator(words.engine);
    const template = 'Forked from "{{title}}".';
    const fill = (text: string, title: string) => text.split('{{title}}').join(title);
    const titles = fc.oneof(fc.string({ minLength: 1 }), fc.constantFrom('$&', '{{title}}', 'Merging', '税 (s)'));
    fc.assert(
      fc.property(titles, (title) => translate(fill(template, title)) === fill(words.engine[template], title)),
      { seed: 1 },
    );
  });
});

test('every text is a literal, so that it can be found', () => {
  const source = sourceOf('src').replaceAll('i18next.t(', '');
  expect(source.match(/\btn?\(\s*[^\s'"].*/g)).toBeNull();
});

test("the window's words for a command-line hint follow the engine's", () => {
  const pieces = Object.keys(withoutCommands).flatMap((template) => template.split(/\{\{\w+\}\}/));
  expect(pieces.filter((piece) => !engineSource.includes(piece))).toEqual([]);
});

test('translates a notice of several sentences, and leaves an unknown one alone', () => {
  const translate = engineTranslator(translations.find(({ tag }) => tag === 'ja').words.engine);
  expect(translate('Handed off to Local on tax. Set aside 1,200 changes that it held.')).toBe(
    'ローカル（tax）に引き継ぎました。そこにあった変更 1,200 件を退避しました。',
  );
  expect(translate('Applied 1 file to Local.')).toBe('1 ファイルをローカルに適用しました。');
  expect(translate('Something else.')).toBe('Something else.');
});

test.each([
  ['zh', 'zh-Hans'],
  ['zh-CN', 'zh-Hans'],
  ['zh-SG', 'zh-Hans'],
  ['zh-Hans-HK', 'zh-Hans'],
  ['zh-Hant-CN', 'en'],
  ['zh-TW zh', 'en'],
  ['zh-TW zh ja', 'ja'],
  ['ja-JP ja', 'ja'],
  ['de ja en', 'ja'],
  ['en-GB ja', 'en'],
  ['jam', 'en'],
  ['', 'en'],
])('the system languages "%s" give %s', (preferred, tag) => {
  expect(chooseLanguage(preferred.split(' ')).tag).toBe(tag);
});
