export function EnvironmentSettings() {
  return null;
}
