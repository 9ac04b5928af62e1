import { type HotkeyItem, useHotkeys } from '@mantine/hooks';

/**
 * Makes a double click, or an Enter key that is held down, press a button once. The second press would otherwise land
 * on whatever has taken the button's place. Buttons inside `data-repeatable` are meant to be pressed in a row.
 */
export function ignoreRepeatedGestures(): void {
  const ignore = (event: Event): void => {
    const control: Element | null = (event.target as Element).closest('button, [role=switch], label');
    if (control === null || control.closest('[data-repeatable]')) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener('click', (event) => event.detail > 1 && ignore(event), { capture: true });
  addEventListener('keydown', (event) => event.repeat && event.key === 'Enter' && ignore(event), { capture: true });
}

/** Keys that act on the page. None acts behind a dialog or while held down, and only those with `mod` act in an input. */
export function useShortcuts(shortcuts: readonly (readonly [keys: string, act: () => void])[]): void {
  const hotkeys: HotkeyItem[] = shortcuts.map(([keys, act]) => [
    keys,
    (event): void => {
      const isTyping: boolean = (event.target as Element).matches('input, textarea, select') && !keys.includes('mod+');
      if (isTyping || event.repeat || document.querySelector('[aria-modal=true]')) return;
      event.preventDefault();
      act();
    },
    { preventDefault: false },
  ]);
  useHotkeys(hotkeys, []);
}
