import { wordsHook, type WordsWith } from '../../language/words';

const en = {
  problems: 'Needs repair',
  lastAccessFailure: 'Access check failed',
  lastReplyFailure: 'Reply not posted',
};

const zh: typeof en = {
  problems: '需要修复',
  lastAccessFailure: '权限查询失败',
  lastReplyFailure: '回复未发出',
};

export type ConnectorWords = WordsWith<typeof en>;

export const useConnectorWords: () => ConnectorWords = wordsHook({ en, zh });
