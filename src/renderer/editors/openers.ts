import { Code, FolderOpen, SquareTerminal } from 'lucide-react';
import { useQuery } from '../engine/hooks';

export const openerIcons = { editor: Code, files: FolderOpen, terminal: SquareTerminal };

export const useOpeners = () => useQuery('editor.list', {}, { refreshOn: ({ type }) => type === 'settings.changed' });
