import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { dataOf } from '../api/client';
import { type CommonWords, useCommonWords } from '../language/words';
import { useAction } from './action';
import { IconButton } from './icon-button';

/** A plain link cannot carry the token, so the file is fetched and then handed to the browser. */
export function ExportButton({ name, load }: { name: string; load: () => Promise<{ data?: Blob }> }): ReactNode {
  const t: CommonWords = useCommonWords();
  const { mutate, isPending } = useAction(async () => {
    const href: string = URL.createObjectURL(await dataOf(load()));
    Object.assign(document.createElement('a'), { href, download: `${name}.csv` }).click();
    URL.revokeObjectURL(href);
  });
  return <IconButton icon={Download} label={t.export} disabled={isPending} onClick={() => mutate()} />;
}
