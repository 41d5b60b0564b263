// The engine speaks English, to the command line and in stored conversations alike. The window recognises its sentences.
import type { Words } from './languages';

const placeholder = /\{\{(\w+)\}\}/g;

function toPattern(template: string): RegExp {
  const source = template
    .replaceAll('(s)', '\0')
    .replace(/[.*+?^$()|[\]\\]/g, '\\$&')
    .replaceAll('\0', 's?')
    .replace(placeholder, (_, name) => `(?<${name}>${name === 'count' ? '[\\d,]+' : '.+'})`);
  return new RegExp(`^${source}$`);
}

const fixedLength = (template: string) => template.replace(placeholder, '').length;

/** Longer than any sentence of the engine's own. */
const longest = 1000;

/**
 * In a template, `(s)` is an optional plural, `{{count}}` is a number, `{{sentence}}` is translated in its turn, and any
 * other value is kept as it is. A text that fits no template stays English.
 */
export function engineTranslator(templates: Words['engine']): (text: string) => string {
  const rules = Object.entries(templates)
    .sort(
      ([a], [b]) =>
        Number(b.includes('{{sentence}}')) - Number(a.includes('{{sentence}}')) || fixedLength(b) - fixedLength(a),
    )
    .map(([template, translated]) => ({ pattern: toPattern(template), translated }));

  return function translate(text: string): string {
    if (text.length > longest) return text;
    for (const { pattern, translated } of rules) {
      const match = pattern.exec(text);
      if (!match) continue;
      return translated.replace(placeholder, (_, name) => {
        const value = match.groups?.[name] ?? '';
        return name === 'sentence' ? translate(value) : value;
      });
    }
    return text;
  };
}

/** Where the engine names a `coppice` command, the window has a control for it. Translations start from these words. */
export const withoutCommands: Words['engine'] = {
  '{{sentence}} Put it back on a new branch (coppice put-back --branch NAME).':
    '{{sentence}} Put it back on a new branch.',
  '{{sentence}} Retry it (coppice setup {{id}}), or continue anyway (add --skip).':
    '{{sentence}} Retry it, or continue anyway.',
  '{{sentence}} Read them, then approve them with coppice trust, or go without setup.':
    '{{sentence}} Review them in Settings, under Environments.',
  '{{sentence}} Trust it when asked, or run coppice trust there.':
    '{{sentence}} Send a prompt in that project, and trust it when asked.',
  '{{sentence}} Point the thread at it there (coppice locate).': '{{sentence}} Choose Locate, and pick that folder.',
  '{{sentence}} If it is gone for good, run coppice host remove {{host}} --force.':
    '{{sentence}} If it is gone for good, remove it in Settings.',
  "{{sentence}} If it is there but not on the login shell's PATH, give its path: coppice host add {{host}} --program PATH.":
    "{{sentence}} If it is there but not on the login shell's PATH, give its path when you add the host.",
  '{{sentence}} Run coppice list --all to see them.': '{{sentence}}',
  'If it was moved, run coppice project locate {{id}} FOLDER.': 'If it was moved, open the project and choose Locate.',
  'If it was moved, run coppice locate ID FOLDER. If it was deleted, run coppice restore ID.':
    'Open its thread, and choose Locate or Restore.',
  'If it was deleted, run coppice worktree restore FOLDER.': 'If it was deleted, restore it from the Worktrees page.',
  '{{sentence}} Hand it back first, or swap the two (--swap).': '{{sentence}} Hand it back first.',
  'Set it again: coppice config set {{key}} VALUE': 'Set it again in Settings.',
  'Delete it yourself, then run coppice tidy.': 'Delete it yourself.',
};
