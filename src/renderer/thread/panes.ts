// A thread's page offers these, and the View menu lists them from the start.
import { FileDiff, SquareTerminal } from 'lucide-react';
import type { Action } from '../actions/registry';
import { t } from '../i18n';
import { togglePane } from '../state/navigation';

export const toggleChanges = (): Action => ({
  id: 'pane.review',
  title: t('Toggle changes'),
  icon: FileDiff,
  keys: 'Mod+Alt+B',
  run: () => togglePane('review'),
});

export const toggleTerminal = (): Action => ({
  id: 'pane.terminal',
  title: t('Toggle terminal'),
  icon: SquareTerminal,
  keys: 'Mod+J',
  inTerminal: true,
  run: () => togglePane('terminal'),
});
