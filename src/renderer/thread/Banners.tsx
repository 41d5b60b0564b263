import type { Project, Thread } from '../../shared/model';
import { SetupPanel } from '../environments/SetupPanel';
import { SetAsideBanners } from '../handoff/SetAsideBanner';
import { HostBanner } from '../hosts/HostBanner';
import { MissingProject } from '../projects/MissingProject';
import { RaceBanner } from '../races/RaceBanner';
import { OverlapWarnings } from '../review/OverlapWarnings';
import { RestoreBanner } from './RestoreBanner';

/** Strips across the page, so that they take little height from a narrow conversation. */
export const Banners = ({
  thread,
  project,
  available,
}: {
  thread: Thread;
  project: Project | undefined;
  available: boolean;
}) => (
  <div className="max-h-2/5 shrink-0 overflow-y-auto *:rounded-none *:border-x-0 *:border-t-0 *:py-1.5 *:pl-4">
    {project?.missing ? <MissingProject project={project} /> : <RestoreBanner thread={thread} />}
    <HostBanner thread={thread} />
    <SetAsideBanners projectId={thread.projectId} />
    <RaceBanner threadId={thread.id} />
    <SetupPanel thread={thread} />
    {available && <OverlapWarnings thread={thread} />}
  </div>
);
