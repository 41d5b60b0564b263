import type { Project } from '../../shared/model';
import { navigate } from '../state/navigation';
import { showDialog } from '../ui';
import { deferred } from '../ui/deferred';

const RaceDialog = deferred(() => import('./RaceDialog'), 'RaceDialog');

export const openRace = (id: string) => navigate({ page: 'compare', section: id });

export const openRaceDialog = (project: Project) =>
  showDialog((close) => <RaceDialog project={project} onClose={close} />);
