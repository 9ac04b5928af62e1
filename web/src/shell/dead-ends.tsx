import { Button } from '@mantine/core';
import { Compass, Lock, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Empty } from '../ui/empty';
import { useWords, type Words } from './words';

export function NotFound(): ReactNode {
  const t: Words = useWords();
  return (
    <Empty icon={Compass} title={t.notFound}>
      <Button component={Link} to="/" variant="default">
        {t.goHome}
      </Button>
    </Empty>
  );
}

export function NoAccess(): ReactNode {
  const t: Words = useWords();
  return <Empty icon={Lock} title={t.noAccess} description={t.noAccessHint} />;
}

/** Most often, the server was upgraded and a page's old file is gone. */
export function Crashed(): ReactNode {
  const t: Words = useWords();
  return (
    <Empty icon={TriangleAlert} title={t.crashed} description={t.crashedHint}>
      <Button onClick={() => location.reload()}>{t.reload}</Button>
    </Empty>
  );
}
