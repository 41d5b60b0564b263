export function AgentList() {
  return null;
}
