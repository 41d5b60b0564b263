import type { Project } from '../../shared/model';

export function EnvironmentPicker(_props: {
  project: Project;
  value: string | null | undefined;
  onChange(value: string | null | undefined): void;
}) {
  return null;
}
