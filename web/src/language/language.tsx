import { useLocalStorage } from '@mantine/hooks';
import { type Context, createContext, type ReactNode, use, useEffect } from 'react';

export type Language = 'en' | 'zh';
export type Translated<Value> = Readonly<Record<Language, Value>>;

export const LOCALES: Translated<string> = { en: 'en', zh: 'zh-CN' };

type LanguageChoice = readonly [language: Language, choose: (language: Language) => void];

const LanguageContext: Context<LanguageChoice> = createContext<LanguageChoice>(['en', (): void => {}]);

export function LanguageProvider({ children }: { children: ReactNode }): ReactNode {
  const [chosen, choose] = useLocalStorage<string>({
    key: 'verdict.language',
    defaultValue: navigator.language,
    getInitialValueInEffect: false,
  });
  const language: Language = chosen.startsWith('zh') ? 'zh' : 'en';
  useEffect(() => {
    document.documentElement.lang = LOCALES[language];
  }, [language]);
  return <LanguageContext value={[language, choose]}>{children}</LanguageContext>;
}

export function useLanguage(): LanguageChoice {
  return use(LanguageContext);
}
