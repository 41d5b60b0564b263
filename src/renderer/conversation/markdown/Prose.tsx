import { lazy, memo, Suspense } from 'react';

const Markdown = lazy(() => import('./Markdown'));

/** Nesting and bracket counts that no answer needs, and that would take the parser far too long. */
const isUnruly = (text: string) =>
  /^(?:[ \t]{0,8}(?:>|[-*+] |\d{1,9}[.)] )){24}/m.test(text) ||
  (!/^(```|~~~)/m.test(text) && (text.match(/[[*_]/g)?.length ?? 0) > 1500);

export const Prose = memo(({ text }: { text: string }) => {
  const plain = <p className="whitespace-pre-wrap">{text.trim()}</p>;
  return (
    <div className="wrap-anywhere select-text">
      <Suspense fallback={plain}>{isUnruly(text) ? plain : <Markdown text={text} />}</Suspense>
    </div>
  );
});
