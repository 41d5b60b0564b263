import { Plus } from 'lucide-react';
import { useState } from 'react';
import type { Host } from '../../shared/commands/host';
import { hasCode } from '../../shared/errors';
import { call } from '../engine/client';
import { useTask } from '../engine/hooks';
import { t, tn } from '../i18n';
import {
  attempt,
  Button,
  confirm,
  Dialog,
  ErrorNotice,
  Field,
  Input,
  SettingsRow,
  SettingsSection,
  showDialog,
  toast,
} from '../ui';
import { useHosts } from './hosts';

function AddHostDialog({ initial, onClose }: { initial: string; onClose(): void }) {
  const [name, setName] = useState(initial);
  const [program, setProgram] = useState('');
  const task = useTask();
  const add = () =>
    task.run(async (options) => {
      await call('host.add', { name: name.trim(), program: program.trim() || undefined }, options);
      onClose();
    });
  const cancel = task.busy ? task.cancel : onClose;
  return (
    <Dialog
      title={t('Add a host')}
      description={t('Coppice logs in with your own SSH keys and settings, and must be installed there too.')}
      onClose={cancel}
      onSubmit={() => name.trim() && add()}
      footer={
        <>
          <Button onClick={cancel}>{t('Cancel')}</Button>
          <Button type="submit" variant="primary" busy={task.busy} disabled={!name.trim()}>
            {t('Connect and add')}
          </Button>
        </>
      }
    >
      <Field label={t('Name')} hint={t('A Host from your SSH configuration, or user@machine.')}>
        <Input data-autofocus value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
      <Field label={t('Path of coppice there')} hint={t('Optional. Only if the login shell does not find it.')}>
        <Input value={program} onChange={(event) => setProgram(event.target.value)} />
      </Field>
      <ErrorNotice error={task.error} />
    </Dialog>
  );
}

const openAddHost = (name = '') => showDialog((close) => <AddHostDialog initial={name} onClose={close} />);

async function removeHost(name: string): Promise<void> {
  try {
    await call('host.remove', { name });
  } catch (error) {
    if (!hasCode(error, 'checkout_busy')) throw error;
    const agreed = await confirm({
      title: t('{{host}} still has threads', { host: name }),
      description: t(
        'Hand them back first to keep what they did there. If you remove the host now, they come back as they were when they left.',
      ),
      action: t('Remove anyway'),
      danger: true,
    });
    if (agreed) await call('host.remove', { name, force: true });
  }
}

function HostRow({ host: { name, added, problem, threads } }: { host: Host }) {
  const task = useTask();
  const check = () =>
    task.run(async (options) =>
      attempt(() => call('host.add', { name }, options).then(() => toast(t('{{host}} is ready.', { host: name })))),
    );
  const state = threads > 0 ? tn('{{count}} thread', '{{count}} threads', threads) : t('No threads');
  return (
    <SettingsRow title={name} description={problem ?? (added ? state : t('In your SSH configuration'))}>
      {added ? (
        <>
          <Button busy={task.busy} onClick={check}>
            {t('Check')}
          </Button>
          <Button onClick={() => attempt(() => removeHost(name))}>{t('Remove')}</Button>
        </>
      ) : (
        <Button onClick={() => openAddHost(name)}>{t('Add…')}</Button>
      )}
    </SettingsRow>
  );
}

export function HostSettings() {
  const hosts = useHosts().data;
  return (
    <SettingsSection
      title={t('Hosts')}
      description={t('Other machines that threads can work on, over SSH.')}
      actions={
        <Button icon={Plus} onClick={() => openAddHost()}>
          {t('Add a host…')}
        </Button>
      }
    >
      {hosts?.map((host) => (
        <HostRow key={host.name} host={host} />
      ))}
      {hosts?.length === 0 && (
        <SettingsRow
          title={t('No hosts yet')}
          description={t('A thread on a host keeps working while this computer is closed.')}
        />
      )}
    </SettingsSection>
  );
}
