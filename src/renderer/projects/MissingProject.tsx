import { FolderX } from 'lucide-react';
import type { Project } from '../../shared/model';
import { formatPath } from '../format';
import { t } from '../i18n';
import { attempt, Banner, Button } from '../ui';
import { locateProject } from './actions';

export const MissingProject = ({ project }: { project: Project }) => (
  <Banner
    tone="warning"
    icon={FolderX}
    title={t('The project’s folder is missing')}
    actions={
      <Button size="sm" onClick={() => attempt(() => locateProject(project))}>
        {t('Locate…')}
      </Button>
    }
  >
    {t('It was at {{path}}. If you moved it, show Coppice where it is now.', { path: formatPath(project.path) })}
  </Banner>
);
