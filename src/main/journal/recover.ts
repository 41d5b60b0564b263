export async function recoverAbandoned(): Promise<void> {}
