import { engineTranslator, withoutCommands } from '../shared/engine-text';
import { setLanguage } from '../shared/i18n';
import { boot } from './engine/client';

export { language, t, tn } from '../shared/i18n';

const { translation } = boot;
if (translation) {
  setLanguage(translation);
  // Chinese and Japanese draw the same characters differently.
  document.documentElement.lang = translation.language;
}

const reword = engineTranslator(withoutCommands);
const translate = engineTranslator(translation?.words.engine ?? {});

/** For a step, notice, label or error that the engine worded. */
export const fromEngine = (text: string) =>
  translate(reword(text)).replaceAll(`${boot.homeFolder}/`, (home, at: number, all: string) =>
    /[\w./-]/.test(all.charAt(at - 1)) ? home : '~/',
  );

const explanations: Record<string, string> = translation?.words.errors ?? {};

/** Undefined in English, where the error's own sentence says it all. */
export const explainError = (code: string): string | undefined => explanations[code];
