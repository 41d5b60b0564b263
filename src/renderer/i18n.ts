import { engineTranslator } from '../shared/engine-text';
import { setLanguage } from '../shared/i18n';
import { boot } from './engine/client';

export { language, t, tn } from '../shared/i18n';

const { translation } = boot;
if (translation) {
  setLanguage(translation);
  // Chinese and Japanese draw the same characters differently.
  document.documentElement.lang = translation.language;
}

/** For a step, notice or label that the engine worded. */
export const fromEngine = engineTranslator(translation?.words.engine ?? {});

const explanations: Record<string, string> = translation?.words.errors ?? {};

/** Undefined in English, where the error's own sentence says it all. */
export const explainError = (code: string): string | undefined => explanations[code];
