import type { HoldReason } from '../../../../../src/traffic/judge/holds/hold-reason';
import { wordsHook, type WordsWith } from '../../../language/words';

const en = {
  binding: 'Binding',
  why: 'Why',
  groups: { person: 'Waiting for a person', repair: 'Waiting for a repair or an answer' },
  groupHints: {
    person: 'Nothing more happens to these by itself. Either no repair would move them, or they are over a day old.',
    repair: 'These are judged in their order as soon as that can be done. You need not release them.',
  },
  noneHeld: 'Nothing is waiting',
  waitsFor: { repair: 'Waits for a repair', answer: 'Waits for an answer', person: 'Waits for a person' },
  reasons: {
    pending_sync: 'A daemon has not yet confirmed an agent.',
    needs_review: 'The binding needs review.',
    daemon_offline: "The binding's daemon is offline.",
    unsupported: "The binding's daemon cannot run it.",
    access_revoked: 'The binding has lost access to a model.',
    paused: 'The binding is paused.',
    unavailable: 'The model gave no usable answer, and there is no agent to fall back on.',
    sender_unknown: 'The code host has not said whether the sender may write to the repository.',
    binding_removed: 'Its binding was deleted, and no agent would get it by default.',
    fault: "The server failed while judging it. The server's log has the cause.",
  } satisfies Record<HoldReason, string>,
  judgeAgain: { one: 'Judge again', all: 'Judge all again' },
  judgeAgainTitle: 'Judge these messages again?',
  judgeAgainConsequence:
    'The model is asked about each, at its usual price, and the rules deliver it whatever its age.',
  judging: (count: number): string => `Queued to be judged again: ${count}`,
  release: { one: 'Release', all: 'Release all' },
  releaseTitle: 'Deliver without judging',
  releaseTo: 'Agents',
  releaseHint: {
    one: 'They get this message, and no rule is asked.',
    all: 'They get every message in this list, and no rule is asked.',
  },
  released: (count: number): string => `Released: ${count}`,
  dismiss: { one: 'Dismiss', all: 'Dismiss all' },
  dismissTitle: { one: 'Dismiss this message?', all: 'Dismiss every message in this list?' },
  dismissConsequence:
    'No agent gets what you dismiss. While its text is kept, you can still release it from its story.',
  dismissed: (count: number): string => `Dismissed: ${count}`,
};

const zh: typeof en = {
  binding: '绑定',
  why: '原因',
  groups: { person: '等待人工处理', repair: '等待修复或回答' },
  groupHints: {
    person: '这些消息不会再自动处理：修复也无济于事，或它们已暂存超过一天。',
    repair: '一旦可以判定，就会按到达顺序处理，无需手动放行。',
  },
  noneHeld: '没有等待中的消息',
  waitsFor: { repair: '等待修复', answer: '等待回答', person: '等待人工处理' },
  reasons: {
    pending_sync: '守护进程尚未确认某个智能体。',
    needs_review: '绑定需要复核。',
    daemon_offline: '绑定的守护进程已离线。',
    unsupported: '绑定的守护进程无法运行它。',
    access_revoked: '绑定已无权使用某个模型。',
    paused: '绑定已暂停。',
    unavailable: '模型没有给出可用的回答，也没有可兜底的智能体。',
    sender_unknown: '代码托管平台尚未确认发送者是否有仓库的写权限。',
    binding_removed: '它的绑定已删除，也没有默认接收的智能体。',
    fault: '服务器在判定时出错，原因见服务器日志。',
  },
  judgeAgain: { one: '重新判定', all: '全部重新判定' },
  judgeAgainTitle: '重新判定这些消息？',
  judgeAgainConsequence: '每条消息都会按正常价格询问模型，并且无论多旧都按规则投递。',
  judging: (count) => `已加入判定队列：${count} 条`,
  release: { one: '放行', all: '全部放行' },
  releaseTitle: '不经判定直接投递',
  releaseTo: '智能体',
  releaseHint: { one: '它们会收到这条消息，不经过任何规则。', all: '它们会收到此列表中的每条消息，不经过任何规则。' },
  released: (count) => `已放行 ${count} 条`,
  dismiss: { one: '忽略', all: '全部忽略' },
  dismissTitle: { one: '忽略这条消息？', all: '忽略此列表中的所有消息？' },
  dismissConsequence: '被忽略的消息不会交给任何智能体。只要文本仍被保留，就还能在消息经过页放行。',
  dismissed: (count) => `已忽略 ${count} 条`,
};

export type Words = WordsWith<typeof en>;
export const useWords: () => Words = wordsHook({ en, zh });
