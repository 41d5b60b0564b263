const duties = new Set<() => Promise<unknown>>();

/** Registers something to end before this process does. The result withdraws it. */
export function onShutDown(duty: () => Promise<unknown>): () => void {
  duties.add(duty);
  return () => duties.delete(duty);
}

/** Interrupts this process's turns and ends its agents. */
export async function shutDown(): Promise<void> {
  await Promise.allSettled([...duties].map((duty) => duty()));
}
