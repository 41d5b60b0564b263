import { ShieldCheck } from 'lucide-react';
import type { Environment } from '../../shared/commands/environment';
import { CoppiceError } from '../../shared/errors';
import { call } from '../engine/client';
import { formatPath } from '../format';
import { t } from '../i18n';
import { Button, Dialog, showDialog } from '../ui';

/** Characters that would make a script read differently from how it runs are spelled out. */
const spelledOut = (script: string) =>
  script.replace(/[^\P{C}\n\t]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);

function unapprovedScripts({ setup, cleanup, actions, unapproved }: Environment) {
  return [{ name: t('Setup'), command: setup }, { name: t('Cleanup'), command: cleanup }, ...actions].flatMap(
    ({ name, command }) => (command !== null && unapproved.includes(command) ? { name, command } : []),
  );
}

const ApprovalDialog = ({ environment, onAnswer }: { environment: Environment; onAnswer(agreed: boolean): void }) => (
  <Dialog
    size="md"
    title={t('Allow these scripts to run?')}
    description={t('They run with your full access to this computer. You are asked again whenever their text changes.')}
    onClose={() => onAnswer(false)}
    onSubmit={() => onAnswer(true)}
    footer={
      <>
        <span className="mr-auto truncate text-xs text-faint" title={environment.file}>
          {formatPath(environment.file)}
        </span>
        <Button data-autofocus onClick={() => onAnswer(false)}>
          {t('Cancel')}
        </Button>
        <Button type="submit" variant="primary" icon={ShieldCheck}>
          {t('Approve')}
        </Button>
      </>
    }
  >
    {unapprovedScripts(environment).map(({ name, command }, index) => (
      <div key={index}>
        <p className="mb-1 text-xs font-medium text-muted">{name}</p>
        <pre className="rounded-md border bg-sunken px-3 py-2 text-xs wrap-anywhere whitespace-pre-wrap">
          {spelledOut(command)}
        </pre>
      </div>
    ))}
  </Dialog>
);

/** Shows the scripts that are not approved yet, and approves exactly those texts if the user agrees. */
export async function askToApprove(projectId: string, environment: Environment): Promise<boolean> {
  const agreed = await new Promise<boolean>((resolve) =>
    showDialog((close) => (
      <ApprovalDialog
        environment={environment}
        onAnswer={(answer) => {
          close();
          resolve(answer);
        }}
      />
    )),
  );
  if (agreed) await call('environment.approve', { projectId, scripts: environment.unapproved });
  return agreed;
}

/** Runs the action, and if it needs scripts that are not approved, asks and runs it again. Declining cancels. */
export async function withScriptApproval<T>(projectId: string, action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof CoppiceError) || error.code !== 'untrusted') throw error;
    const { environments } = await call('environment.list', { projectId });
    const environment = environments.find(({ file }) => file === error.details.path);
    if (!environment?.unapproved.length) throw error;
    if (!(await askToApprove(projectId, environment))) throw new CoppiceError('cancelled', t('Cancelled.'));
    return withScriptApproval(projectId, action);
  }
}
