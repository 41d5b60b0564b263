/** The prompt's first line, cut between words where it has any. */
export function titleFrom(prompt: string, longest = 60): string {
  const line = prompt
    .trim()
    .slice(0, 1000)
    .split('\n', 1)
    .join('')
    .replace(/^#+\s+/, '');
  const tidy = line.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  if (tidy.length <= longest) return tidy;
  const characters = Array.from(new Intl.Segmenter().segment(tidy), ({ segment }) => segment);
  if (characters.length <= longest) return tidy;
  const space = characters.lastIndexOf(' ', longest - 1);
  return `${characters.slice(0, space > longest / 2 ? space : longest - 1).join('')}…`;
}
