import type { AgentChoice, Project, Thread } from '../../shared/model';

export function NewThreadComposer(_props: {
  project: Project;
  onStart(agent: AgentChoice, title: string): Promise<Thread>;
}) {
  return null;
}
