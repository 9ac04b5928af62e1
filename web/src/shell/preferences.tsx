import { Button, Group, useComputedColorScheme, useMantineColorScheme } from '@mantine/core';
import { Languages, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLanguage } from '../language/language';
import { IconButton } from '../ui/icon-button';
import { useWords, type Words } from './words';

export function Preferences(): ReactNode {
  const t: Words = useWords();
  const [language, choose] = useLanguage();
  const { setColorScheme } = useMantineColorScheme();
  const isDark: boolean = useComputedColorScheme() === 'dark';
  return (
    <Group justify="space-between">
      <Button
        variant="subtle"
        color="gray"
        size="compact-sm"
        leftSection={<Languages />}
        onClick={() => choose(language === 'en' ? 'zh' : 'en')}
      >
        {t.otherLanguage}
      </Button>
      <IconButton
        icon={isDark ? Sun : Moon}
        label={isDark ? t.useLight : t.useDark}
        onClick={() => setColorScheme(isDark ? 'light' : 'dark')}
      />
    </Group>
  );
}
