import {
  createTheme,
  type CSSVariablesResolver,
  type MantineColorsTuple,
  type MantineThemeOverride,
} from '@mantine/core';

const shades = (colours: string): MantineColorsTuple => colours.split(' ') as unknown as MantineColorsTuple;

/** Shade 6 carries white text, and shade 9 reads on shade 1, at the contrast that WCAG AA asks. */
export const theme: MantineThemeOverride = createTheme({
  colors: {
    indigo: shades('#eef2ff #e0e7ff #c7d2fe #a5b4fc #919bf9 #6366f1 #4f46e5 #4338ca #3730a3 #312e81'),
    green: shades('#ecfdf5 #d1fae5 #a7f3d0 #6ee7b7 #34d399 #10b981 #047857 #046c4e #065f46 #064e3b'),
    yellow: shades('#fffbeb #fef3c7 #fde68a #fcd34d #fbbf24 #f59e0b #b45309 #a14a0b #92400e #78350f'),
    red: shades('#fef2f2 #fee2e2 #fecaca #fca5a5 #f98080 #ef4444 #cf2222 #b91c1c #991b1b #7f1d1d'),
    gray: shades('#f8f9fb #f1f2f6 #e6e8ee #dfe2e9 #cdd1db #9aa1b1 #5d6577 #474e5e #2f3542 #1c2029'),
    dark: shades('#e4e6ec #c2c6d1 #a0a6b5 #8d94a4 #343946 #2a2e39 #21242d #191b22 #121419 #0c0d11'),
  },
  primaryColor: 'indigo',
  primaryShade: 6,
  black: '#1c2029',
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  fontFamily: "'Inter Variable', 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', system-ui, sans-serif",
  headings: {
    fontWeight: '600',
    sizes: { h1: { fontSize: '1.375rem' }, h2: { fontSize: '1rem' }, h3: { fontSize: '0.875rem' } },
  },
  components: {
    Text: { defaultProps: { size: 'sm' } },
    Anchor: { defaultProps: { size: 'sm' } },
    Badge: { defaultProps: { variant: 'light', radius: 'sm', tt: 'none', fw: 500, lts: 0, fz: 'xs' } },
    Button: { defaultProps: { fw: 500 } },
    ActionIcon: { defaultProps: { variant: 'subtle', color: 'gray' } },
    InputWrapper: { styles: { label: { fontWeight: 500 } } },
    // In both languages a comma groups thousands. By default it would be typed as a decimal point.
    NumberInput: { defaultProps: { allowedDecimalSeparators: ['.', '。'] } },
    Paper: { defaultProps: { withBorder: true } },
    Select: { defaultProps: { allowDeselect: false, checkIconPosition: 'right' } },
    Tooltip: { defaultProps: { openDelay: 300, events: { hover: true, focus: true, touch: false } } },
    Modal: { styles: { title: { fontWeight: 600, overflowWrap: 'anywhere' } } },
  },
});

export const colourVariables: CSSVariablesResolver = ({ colors: { gray, dark, red } }) => ({
  variables: {},
  light: {
    '--page-colour': gray[0],
    '--line-colour': gray[2],
    '--track-colour': gray[1],
    '--mantine-color-placeholder': '#6b7385',
  },
  dark: {
    '--page-colour': dark[8],
    '--line-colour': dark[5],
    '--track-colour': dark[5],
    '--mantine-color-error': red[4],
    '--mantine-color-indigo-light': '#272a52',
    '--mantine-color-yellow-light': '#3a3018',
    '--mantine-color-green-light': '#14342b',
    '--mantine-color-gray-light': dark[5],
    '--mantine-color-gray-light-hover': dark[4],
  },
});
