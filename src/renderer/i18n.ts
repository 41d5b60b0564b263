export { language, t, tn } from '../shared/i18n';
