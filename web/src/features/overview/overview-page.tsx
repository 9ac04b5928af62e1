import { Button } from '@mantine/core';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Page } from '../../ui/page';
import { AttentionSection } from './attention-section';
import { TrafficSection } from './traffic-section';
import { useWords, type Words } from './words';

export function OverviewPage(): ReactNode {
  const t: Words = useWords();
  return (
    <Page
      title={t.title}
      actions={
        <Button component={Link} to="/routing/events" variant="default" leftSection={<Search />}>
          {t.findMessage}
        </Button>
      }
    >
      <AttentionSection />
      <TrafficSection />
    </Page>
  );
}
