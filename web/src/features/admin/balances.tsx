import { Autocomplete, Button, SegmentedControl, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { Plus, Wallet } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, type Schemas } from '../../api/client';
import { useFormats } from '../../language/formats';
import { amountOf } from '../../language/numbers';
import { useSession } from '../../session/session';
import { useUserSuggestions } from '../../session/user-search';
import { closeDialog, openDialog } from '../../ui/dialogs';
import { Empty } from '../../ui/empty';
import { Form } from '../../ui/form';
import { IconButton } from '../../ui/icon-button';
import { MoneyInput, typedAmount } from '../../ui/money-input';
import { Named } from '../../ui/named';
import { Section } from '../../ui/section';
import { PagedTable, RowActions } from '../../ui/table';
import { useWords, type Words } from './words';

type Balance = Schemas['BalanceDto'];

interface TopUpValues {
  holder: 'team' | 'user';
  team: string;
  user: string;
  amount: string;
  note: string;
}

const holderOf = ({ team, user }: Balance): string => team ?? user ?? '';

export function Balances(): ReactNode {
  const t: Words = useWords();
  const { dollars } = useFormats();
  const topUp = (balance?: Balance): void => openDialog(t.topUp, <TopUpForm balance={balance} />);
  return (
    <Section
      title={t.balances}
      description={t.balancesHint}
      flush
      actions={
        <Button size="xs" leftSection={<Plus />} onClick={() => topUp()}>
          {t.topUp}
        </Button>
      }
    >
      <PagedTable<Balance>
        label={t.balances}
        queryKey={['balances']}
        load={(query) => api.GET('/api/admin/balances', { params: { query } })}
        rowKey={({ team, user }) => JSON.stringify([team, user])}
        empty={<Empty icon={Wallet} title={t.noBalances} />}
        columns={[
          {
            title: t.holder,
            cell: (row) => <Named name={holderOf(row)} detail={row.team === undefined ? t.user : t.team} />,
          },
          { title: t.balance, right: true, cell: ({ balance }) => dollars(balance) },
          { title: t.reserved, right: true, wide: true, cell: ({ reserved }) => dollars(reserved) },
          {
            title: t.actions,
            right: true,
            cell: (row) => (
              <RowActions>
                <IconButton icon={Plus} label={`${t.topUp} ${holderOf(row)}`} onClick={() => topUp(row)} />
              </RowActions>
            ),
          },
        ]}
      />
    </Section>
  );
}

function TopUpForm({ balance }: { balance?: Balance }): ReactNode {
  const t: Words = useWords();
  const form: UseFormReturnType<TopUpValues> = useForm<TopUpValues>({
    initialValues: {
      holder: balance?.user === undefined ? 'team' : 'user',
      team: balance?.team ?? '',
      user: balance?.user ?? '',
      amount: '',
      note: '',
    },
  });
  const { dollars } = useFormats();
  // One for the dialog, so that sending again after a lost reply adds nothing.
  const [idempotencyKey] = useState(() => crypto.getRandomValues(new Uint32Array(4)).join('-'));
  const amount: number | undefined = amountOf(form.values.amount);
  const { holder } = form.values;
  const suggestions: Record<typeof holder, string[]> = {
    team: useSession().teams.map(({ name }) => name),
    user: useUserSuggestions(form.values.user),
  };
  return (
    <Form
      form={form}
      submitLabel={amount ? (amount > 0 ? t.addAmount : t.takeBackAmount)(dollars(Math.abs(amount))) : t.topUp}
      send={(values) =>
        api.POST('/api/admin/balances/top-ups', {
          params: { header: { 'Idempotency-Key': idempotencyKey } },
          body: {
            [holder]: values[holder],
            amount: typedAmount(values.amount, ['amount']) ?? 0,
            note: values.note || undefined,
          },
        })
      }
      onDone={closeDialog}
      onCancel={closeDialog}
    >
      <SegmentedControl
        aria-label={t.holder}
        data={[
          { value: 'team', label: t.team },
          { value: 'user', label: t.user },
        ]}
        {...form.getInputProps('holder')}
      />
      <Autocomplete label={t.name} required data={suggestions[holder]} {...form.getInputProps(holder)} />
      <MoneyInput label={t.amount} description={t.amountHint} required {...form.getInputProps('amount')} />
      <TextInput label={t.note} {...form.getInputProps('note')} />
    </Form>
  );
}
