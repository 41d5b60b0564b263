import type { ErrorData } from '../../shared/errors';
import { t } from '../i18n';
import { ErrorNotice } from './Banner';
import { Button } from './Button';
import { Spinner } from './Spinner';

interface Props {
  query: { loading: boolean; error: ErrorData | undefined; refresh(): void };
  /** The margins of a failure. */
  className?: string;
}

/** Stands in for what a query has not brought. A quick answer shows no spinner. */
export function Pending({ query: { loading, error, refresh }, className }: Props) {
  if (!loading)
    return (
      <ErrorNotice
        error={error}
        className={className}
        actions={
          <Button size="sm" onClick={() => refresh()}>
            {t('Try again')}
          </Button>
        }
      />
    );
  return (
    <div className="flex min-h-15 flex-1 animate-late items-center justify-center text-faint">
      <Spinner label={t('Loading…')} />
    </div>
  );
}
