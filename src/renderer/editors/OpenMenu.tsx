import { Copy, SquareArrowOutUpRight } from 'lucide-react';
import type { Thread } from '../../shared/model';
import { useActions } from '../actions/registry';
import { call, desktop } from '../engine/client';
import { fromEngine, t } from '../i18n';
import { Button, Menu, MenuItem, MenuSeparator } from '../ui';
import { openerIcons, useOpeners } from './openers';

export function OpenMenu({ thread }: { thread: Thread }) {
  const open = (openerId?: string) => call('editor.open', { threadId: thread.id, openerId });
  useActions([
    {
      id: 'editor.open',
      title: t('Open in editor'),
      icon: SquareArrowOutUpRight,
      keys: 'Mod+Shift+O',
      run: () => open(),
    },
  ]);
  const trigger = (
    <Button chevron variant="ghost" icon={SquareArrowOutUpRight}>
      <span className="@max-3xl:sr-only">{t('Open')}</span>
    </Button>
  );
  return (
    <Menu align="end" trigger={trigger}>
      <OpenerItems onOpen={open} />
      <MenuItem icon={Copy} onClick={() => desktop('copy', { text: thread.cwd })}>
        {t('Copy path')}
      </MenuItem>
    </Menu>
  );
}

function OpenerItems({ onOpen }: { onOpen(openerId: string): unknown }) {
  const openers = useOpeners().data ?? [];
  return (
    <>
      {openers.map(({ id, name, kind }, index) => (
        <MenuItem
          key={id}
          icon={openerIcons[kind]}
          keys={index === 0 ? 'Mod+Shift+O' : undefined}
          onClick={() => onOpen(id)}
        >
          {fromEngine(name)}
        </MenuItem>
      ))}
      {openers.length > 0 && <MenuSeparator />}
    </>
  );
}
