import { Select, type SelectProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { useCommonWords } from '../language/words';
import type { CatalogModel } from './catalog';
import { useDecisionModels, useModelOptions } from './model-options';
import { PriceNote } from './price';

/** Chooses a decision's model by its catalog id, and shows what the chosen one costs. */
export function ModelSelect(select: Omit<SelectProps, 'data'>): ReactNode {
  const models: CatalogModel[] = useDecisionModels();
  const chosen: CatalogModel | undefined = models.find(({ id }) => id === select.value);
  return (
    <Select
      label={useCommonWords().model}
      data={useModelOptions(models)}
      description={chosen?.price && <PriceNote model={chosen} />}
      inputWrapperOrder={['label', 'input', 'description', 'error']}
      {...select}
    />
  );
}
