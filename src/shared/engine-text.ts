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
