import { showDialog } from '../ui';
import { deferred } from '../ui/deferred';

const AddAgentDialog = deferred(() => import('./AddAgentDialog'), 'AddAgentDialog');
const ImportDialog = deferred(() => import('./ImportDialog'), 'ImportDialog');

export const openAddAgent = () => showDialog((close) => <AddAgentDialog onClose={close} />);

export const openImport = (projectId: string) =>
  showDialog((close) => <ImportDialog initial={projectId} onClose={close} />);
