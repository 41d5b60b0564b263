import { TriangleAlert } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useActions } from '../actions/registry';
import { useQuery } from '../engine/hooks';
import { t, tn } from '../i18n';
import { showDialog } from '../ui';
import { deferred } from '../ui/deferred';
import { SidebarLink } from './SidebarLink';

const ProblemsDialog = deferred(() => import('../settings/Findings'), 'ProblemsDialog');

export function Problems() {
  // Looking for them reads every record, which can wait until the window has settled.
  const [due, setDue] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setDue(true), 1500);
    return () => clearTimeout(timer);
  }, []);
  const { data = [] } = useQuery('upkeep.problems', due ? {} : null, {
    refreshOn: ({ type }) => /^(projects|settings|files)\./.test(type),
  });
  const show = () => showDialog((close) => <ProblemsDialog findings={data} onClose={close} />);
  useActions([data.length > 0 && { id: 'problems', title: t('Problems'), icon: TriangleAlert, run: show }]);
  if (data.length === 0) return null;
  return (
    <SidebarLink
      warning
      icon={TriangleAlert}
      label={tn('{{count}} problem', '{{count}} problems', data.length)}
      onClick={show}
    />
  );
}
