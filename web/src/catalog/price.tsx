import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../api/client';
import { useFormats } from '../language/formats';
import { type CommonWords, useCommonWords } from '../language/words';
import { type CatalogModel, isCharged } from './catalog';

type Price = Schemas['Price'];

function usePriceText(): (price: Price) => string {
  const t: CommonWords = useCommonWords();
  const { dollars } = useFormats();
  return ({ input, output }) => t.priceOf(dollars(input), dollars(output ?? 0));
}

/** For a table. With no price a public model is free, while the provider of any other sends its own bill. */
export function PriceText({ price, isPublic }: { price?: Price | null; isPublic?: boolean }): ReactNode {
  const t: CommonWords = useCommonWords();
  const textOf: (price: Price) => string = usePriceText();
  if (price) return textOf(price);
  return isPublic ? t.free : '—';
}

/** What asking a chosen model costs, and who pays. Nothing for one that has no price. */
export function PriceNote({ model, name }: { model: CatalogModel; name?: string }): ReactNode {
  const t: CommonWords = useCommonWords();
  const textOf: (price: Price) => string = usePriceText();
  return (
    model.price && (
      <Text span display="block" size="xs" c="dimmed">
        {[name, t.forMillionTokens(textOf(model.price)), isCharged(model) && t.paidFromBalance]
          .filter(Boolean)
          .join(' · ')}
      </Text>
    )
  );
}
