import { Button, Select, SimpleGrid } from '@mantine/core';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { strategyOf } from '../../../../../src/workbench/bindings/uses/uses';
import { namesOf, useResources } from '../../../resources/resources';
import { useSession } from '../../../session/session';
import { openDialog } from '../../../ui/dialogs';
import { Section } from '../../../ui/section';
import { AgentForm } from '../agent-form';
import { ConnectorForm } from '../connector-form';
import { type PlatformName, platformsThatCarry } from '../platforms';
import type { PlaceProps } from '../uses/console-use';
import { inputProps } from '../uses/inputs';
import { consoleUseOf } from '../uses/uses';
import { hasField } from './draft';
import { useWords, type Words } from './words';

/** Where a binding's events come from, and who stands behind it. */
export function PlaceSection({ form, agents }: PlaceProps): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  const { PlaceInputs } = consoleUseOf(form.values);
  const platforms: PlatformName[] = platformsThatCarry(strategyOf(form.values).carries);
  const connectors: string[] = namesOf(
    useResources('connectors').data?.filter(({ spec }) => platforms.includes(spec.platform)),
  );
  const hasConnector: boolean = hasField(form.values, 'connector');
  const adder = (title: string, content: ReactNode): ReactNode => (
    <Button variant="subtle" size="compact-xs" leftSection={<Plus />} onClick={() => openDialog(title, content, 'lg')}>
      {title}
    </Button>
  );
  return (
    <Section
      title={t.place}
      actions={
        can('create') && (
          <>
            {hasConnector &&
              adder(
                t.newConnector,
                <ConnectorForm platforms={platforms} onSaved={(connector) => form.setValues({ connector })} />,
              )}
            {adder(
              t.newAgent,
              <AgentForm onSaved={(agent) => hasField(form.values, 'agent') && form.setValues({ agent })} />,
            )}
          </>
        )
      }
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="sm">
        {hasConnector && (
          <Select
            label={t.connector}
            data={connectors}
            nothingFoundMessage={t.nothingHere}
            {...inputProps(form, 'connector', null)}
          />
        )}
        <PlaceInputs form={form} agents={agents} />
      </SimpleGrid>
    </Section>
  );
}
