import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { dataOf } from '../../api/client';
import { useAction } from '../../ui/action';
import { IconButton } from '../../ui/icon-button';
import { useWords, type Words } from './words';

/** A plain link cannot carry the token, so the file is fetched and then handed to the browser. */
export function ExportButton({ name, load }: { name: string; load: () => Promise<{ data?: Blob }> }): ReactNode {
  const t: Words = useWords();
  const { mutate, isPending } = useAction(async () => {
    const href: string = URL.createObjectURL(await dataOf(load()));
    Object.assign(document.createElement('a'), { href, download: `${name}.csv` }).click();
    URL.revokeObjectURL(href);
  });
  return <IconButton icon={Download} label={t.export} disabled={isPending} onClick={() => mutate()} />;
}
