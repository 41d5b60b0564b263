const sessions = new Map<string, { close(): Promise<void> }>();

/** For quitting. */
export async function closeAllTerminals(): Promise<void> {
  await Promise.all(Array.from(sessions.values(), (session) => session.close()));
}
