import { wordsHook, type WordsWith } from '../../language/words';

const en = {
  title: 'Audit log',
  hint: 'Who changed what, newest first. It names the fields that changed, and never holds a secret or a message.',
  noEntries: 'No change was found',
  kind: 'Kind',
  what: 'What',
  change: 'Change',
  actor: 'By',
  namespace: 'Namespace',
  exactName: 'Exact name',
  exactActor: 'Exact user name',
  deletedTeam: 'A deleted team',
  changes: {
    created: 'Created',
    updated: 'Updated',
    deleted: 'Deleted',
    secrets_renewed: 'Secrets renewed',
    topped_up: 'Topped up',
  },
  actors: { server: 'The server', 'command line': 'The command line', 'host app': 'The host app' } as Partial<
    Record<string, string>
  >,
  details: {
    changed: 'Fields',
    role: 'Role',
    was: 'Was',
    amount: 'Amount',
    retentionDays: 'Days to keep',
    keepText: 'Keeps text',
  } as Partial<Record<string, string>>,
};

const zh: typeof en = {
  title: '审计日志',
  hint: '谁修改了什么，最新的在前。只记录被修改字段的名称，不含任何密钥或消息。',
  noEntries: '未找到变更',
  kind: '类别',
  what: '对象',
  change: '变更',
  actor: '操作者',
  namespace: '命名空间',
  exactName: '完整名称',
  exactActor: '完整用户名',
  deletedTeam: '已删除的团队',
  changes: {
    created: '已创建',
    updated: '已更新',
    deleted: '已删除',
    secrets_renewed: '已更换密钥',
    topped_up: '已充值',
  },
  actors: { server: '服务器', 'command line': '命令行', 'host app': '宿主应用' },
  details: {
    changed: '字段',
    role: '角色',
    was: '原为',
    amount: '金额',
    retentionDays: '保留天数',
    keepText: '保留文本',
  },
};

export type Words = WordsWith<typeof en>;
export const useWords: () => Words = wordsHook({ en, zh });
