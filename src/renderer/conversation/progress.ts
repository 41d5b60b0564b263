import type { CallOptions } from '../engine/client';
import { t } from '../i18n';
import { toasts } from '../ui/toast';

/** Shows a toast with Cancel for as long as the action runs. */
export async function withProgressToast<T>(title: string, action: (options: CallOptions) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const cancel = { label: t('Cancel'), run: () => controller.abort() };
  const id = toasts.add({ title, type: 'loading', timeout: 0, data: { action: cancel } });
  try {
    return await action({ signal: controller.signal });
  } finally {
    toasts.close(id);
  }
}
