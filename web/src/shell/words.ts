import { wordsHook, type WordsWith } from '../language/words';

const en = {
  signIn: 'Sign in',
  signOut: 'Sign out',
  tagline: 'Ask a model, and act on its answer.',
  userName: 'User name',
  password: 'Password',
  firstTime: 'First time here? Sign in as admin, with the password that the server printed when it first started.',
  namespace: 'Namespace',
  navigation: 'Navigation',
  skipToContent: 'Skip to content',
  useDark: 'Use the dark theme',
  useLight: 'Use the light theme',
  otherLanguage: '中文',
  apiReference: 'API reference',
  notAMember: (team: string): string => `You are not in the team ${team}, so this is your personal namespace.`,
  notFound: 'There is no page at this address',
  goHome: 'Go to the playground',
  noAccess: 'Your role does not open this page',
  noAccessHint: 'Ask for another role, or switch to another namespace.',
  crashed: 'This page stopped working',
  crashedHint: 'The server may have been updated. Reloading usually helps.',
  reload: 'Reload',
};

const zh: typeof en = {
  signIn: '登录',
  signOut: '退出登录',
  tagline: '向模型提问，按答案行动。',
  userName: '用户名',
  password: '密码',
  firstTime: '首次使用？请以 admin 登录，密码已在服务器首次启动时打印。',
  namespace: '命名空间',
  navigation: '导航',
  skipToContent: '跳到正文',
  useDark: '使用深色主题',
  useLight: '使用浅色主题',
  otherLanguage: 'English',
  apiReference: 'API 参考',
  notAMember: (team) => `你不在团队 ${team} 中，当前显示的是你的个人命名空间。`,
  notFound: '这个地址没有页面',
  goHome: '前往试验场',
  noAccess: '你的角色无法打开此页面',
  noAccessHint: '请申请其他角色，或切换命名空间。',
  crashed: '页面出错了',
  crashedHint: '服务器可能已更新，刷新通常可以解决。',
  reload: '刷新',
};

export type Words = WordsWith<typeof en>;
export const useWords: () => Words = wordsHook({ en, zh });
