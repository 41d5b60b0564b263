import clsx from 'clsx';
import { Command, type LucideIcon, PanelLeft, Search, SquarePen, TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import logo from '../../../resources/icon.svg';
import { runAction } from '../actions/registry';
import { pageList } from '../app/pages';
import { isMac } from '../engine/client';
import { useQuery } from '../engine/hooks';
import { t, tn } from '../i18n';
import { closePane, navigate, openNewThread, useRoute } from '../state/navigation';
import { IconButton, Keys, showDialog } from '../ui';
import { deferred } from '../ui/deferred';
import { ThreadList } from './ThreadList';

const ProblemsDialog = deferred(() => import('../settings/Findings'), 'ProblemsDialog');

interface LinkProps {
  icon: LucideIcon;
  label: string;
  keys?: string;
  current?: boolean;
  warning?: boolean;
  onClick(): void;
  children?: ReactNode;
}

const Link = ({ icon: Icon, label, keys, current, warning, onClick, children }: LinkProps) => (
  <button type="button" aria-current={current && 'page'} className="sidebar-row group" onClick={() => onClick()}>
    <Icon className={warning ? 'text-warning' : 'text-muted'} />
    <span className="flex-1 truncate">{label}</span>
    {children}
    {keys && (
      <span aria-hidden className="hidden group-hover:flex">
        <Keys keys={keys} />
      </span>
    )}
  </button>
);

function Problems() {
  // Looking for them reads every record, which can wait until the window has settled.
  const [due, setDue] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setDue(true), 1500);
    return () => clearTimeout(timer);
  }, []);
  const { data = [] } = useQuery('upkeep.problems', due ? {} : null, {
    refreshOn: ({ type }) => /^(projects|settings)\./.test(type),
  });
  if (data.length === 0) return null;
  return (
    <Link
      warning
      icon={TriangleAlert}
      label={tn('{{count}} problem', '{{count}} problems', data.length)}
      onClick={() => showDialog((close) => <ProblemsDialog findings={data} onClose={close} />)}
    />
  );
}

function PageLinks({ row }: { row?: 'top' }) {
  const route = useRoute();
  return pageList
    .filter(([, page]) => page.row === row)
    .map(([page, { title, icon, keys, badge: Badge }]) => (
      <Link
        key={page}
        icon={icon}
        label={title()}
        keys={keys}
        current={route.page === page}
        onClick={() => navigate({ page })}
      >
        {Badge && <Badge />}
      </Link>
    ));
}

export function Sidebar() {
  const route = useRoute();
  return (
    <nav aria-label={t('Sidebar')} className="flex h-full flex-col bg-sidebar">
      <div className={clsx('title-bar pr-2', isMac ? 'justify-end' : 'pl-3')}>
        {!isMac && (
          <span className="flex flex-1 items-center gap-1 font-semibold">
            <img src={logo} alt="" className="size-6" />
            Coppice
          </span>
        )}
        <IconButton icon={Command} label={t('Command menu')} keys="Mod+K" onClick={() => runAction('commands')} />
        <IconButton icon={PanelLeft} label={t('Hide sidebar')} keys="Mod+B" onClick={() => closePane('sidebar')} />
      </div>
      <div className="flex flex-col gap-px px-2">
        <Link
          icon={SquarePen}
          label={t('New thread')}
          keys="Mod+N"
          current={route.page === 'new'}
          onClick={openNewThread}
        />
        <Link icon={Search} label={t('Search')} keys="Mod+Shift+F" onClick={() => runAction('search')} />
        <PageLinks row="top" />
      </div>
      <ThreadList />
      <div className="flex flex-col gap-px border-t p-2">
        <Problems />
        <PageLinks />
      </div>
    </nav>
  );
}
