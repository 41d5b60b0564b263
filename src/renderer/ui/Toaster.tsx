import { Toast } from '@base-ui/react/toast';
import { CircleAlert, X } from 'lucide-react';
import { t } from '../i18n';
import { OutputDetails } from './Banner';
import { Button, IconButton } from './Button';
import { Spinner } from './Spinner';
import { attempt, type ToastData, toasts } from './toast';

function ToastList() {
  return Toast.useToastManager<ToastData>().toasts.map((toast) => {
    const { action, output } = toast.data ?? {};
    const act = () => {
      toasts.close(toast.id);
      if (action) void attempt(action.run);
    };
    return (
      <Toast.Root
        key={toast.id}
        toast={toast}
        swipeDirection={[]}
        className="popup flex items-start gap-2 py-1.5 pr-1.5 pl-3 data-ending-style:hidden data-limited:hidden"
      >
        {toast.type === 'error' && <CircleAlert className="mt-1 text-danger" />}
        {toast.type === 'loading' && <Spinner className="mt-1.25 text-muted" />}
        <div className="min-w-0 flex-1 py-0.5">
          <Toast.Title render={<p />} className="wrap-anywhere select-text" />
          <Toast.Description className="text-xs wrap-anywhere text-faint select-text" />
          {output && <OutputDetails output={output} />}
        </div>
        {action && (
          <Button size="sm" onClick={act}>
            {action.label}
          </Button>
        )}
        <IconButton size="sm" icon={X} label={t('Dismiss')} onClick={() => toasts.close(toast.id)} />
      </Toast.Root>
    );
  });
}

export const Toaster = () => (
  <Toast.Provider toastManager={toasts}>
    <Toast.Portal>
      <Toast.Viewport
        aria-label={t('Notifications')}
        className="fixed top-1.5 left-1/2 z-50 flex w-max max-w-120 min-w-64 -translate-x-1/2 flex-col gap-2"
      >
        <ToastList />
      </Toast.Viewport>
    </Toast.Portal>
  </Toast.Provider>
);
