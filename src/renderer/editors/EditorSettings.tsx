export function EditorSettings() {
  return null;
}
