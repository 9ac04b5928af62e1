/** In GitHub's words, so that one question suits every host. */
export function fileStatus({
  isNew,
  isDeleted,
  isRenamed,
}: Record<'isNew' | 'isDeleted' | 'isRenamed', boolean | undefined>): string {
  if (isNew) return 'added';
  if (isDeleted) return 'removed';
  return isRenamed ? 'renamed' : 'modified';
}
