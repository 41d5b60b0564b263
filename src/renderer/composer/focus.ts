import { type RefObject, useEffect } from 'react';

/** Keeps the keyboard on the prompt while nothing else wants it. */
export function usePromptFocus(input: RefObject<HTMLTextAreaElement | null>): void {
  useEffect(() => {
    // Someone who moves through the sidebar with the keyboard stays there.
    if (!document.activeElement?.matches('nav :focus-visible, input, textarea')) input.current?.focus();
    input.current?.setSelectionRange(input.current.value.length, input.current.value.length);
  }, [input]);

  useEffect(() => {
    // When the control that had the focus is gone, what is typed comes here.
    function catchTyping({ target, key, ctrlKey, metaKey }: KeyboardEvent) {
      if (target !== document.body || key.length > 1 || ctrlKey || metaKey) return;
      if (!document.querySelector('[data-modal]')) input.current?.focus();
    }
    window.addEventListener('keydown', catchTyping);
    return () => window.removeEventListener('keydown', catchTyping);
  }, [input]);
}
