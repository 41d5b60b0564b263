export function SearchDialog(_props: { open: boolean; onClose(): void }) {
  return null;
}
