import { type FunctionComponent, startTransition, useEffect, useState } from 'react';
import { showError } from './toast';

/**
 * A component that is loaded on first use: `deferred(() => import('./Page'), 'Page')`.
 * React.lazy would hold it back for 300 ms, which is how long Suspense keeps a fallback on screen.
 */
export function deferred<Name extends string, Module extends Record<Name, FunctionComponent<never>>>(
  load: () => Promise<Module>,
  name: Name,
) {
  type Props = Module[Name] extends (props: infer Own extends object) => unknown ? Own : never;
  let Loaded: FunctionComponent<Props> | undefined;
  const preload = async () => {
    Loaded ??= (await load())[name] as unknown as FunctionComponent<Props>;
  };
  function Deferred(props: Props) {
    const [ready, setReady] = useState(Loaded !== undefined);
    // As a transition, the first render yields to input between components.
    useEffect(() => void preload().then(() => startTransition(() => setReady(true)), showError), []);
    return ready && Loaded && <Loaded {...props} />;
  }
  return Object.assign(Deferred, { preload });
}
