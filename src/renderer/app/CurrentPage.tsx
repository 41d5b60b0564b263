import { StartingThread } from '../new-thread/StartingThread';
import type { Route } from '../state/navigation';
import { useWorkspace } from '../state/workspace';
import { deferred } from '../ui/deferred';
import { pages } from './pages';

const FirstRun = deferred(() => import('../projects/FirstRun'), 'FirstRun');
const NewThread = deferred(() => import('../new-thread/NewThread'), 'NewThread');
const ThreadPage = deferred(() => import('../thread/ThreadPage'), 'ThreadPage');

export function CurrentPage({ route }: { route: Route }) {
  const hasProjects = useWorkspace(({ projects }) => projects.length > 0);
  if (route.page === 'thread') return <ThreadPage id={route.id} />;
  if (route.page === 'starting') return <StartingThread id={route.id} />;
  const Page = route.page !== 'new' && pages[route.page]?.component;
  if (Page) return <Page section={route.section} />;
  return hasProjects ? <NewThread {...(route.page === 'new' && route)} /> : <FirstRun />;
}
