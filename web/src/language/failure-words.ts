import type { Subcode } from '../../../src/platform/errors/subcode';
import type { Translated } from './language';
import { problemInChinese } from './problem-words';

/** The server's codes that say enough without a subcode. */
type TellingCode =
  | 'unauthenticated'
  | 'not_found'
  | 'rate_limited'
  | 'overloaded'
  | 'internal_error'
  | 'request_too_large'
  | 'model_not_found'
  | 'ambiguous_model'
  | 'insufficient_balance'
  | 'budget_exceeded'
  | 'credential_unavailable'
  | 'daemon_unavailable'
  | 'upstream_rejected'
  | 'upstream_timeout'
  | 'upstream_rate_limited'
  | 'upstream_invalid_response';

type Sentences = Readonly<Record<Subcode | TellingCode, string>>;

export interface FailureWords {
  readonly unreachable: string;
  readonly codes: Readonly<Partial<Record<string, string>>>;
  /** What is wrong with one field. */
  readonly problem: (english: string) => string;
  /** For a code that says too little, so that the server's sentence is needed. */
  readonly other: (status: number, english: string) => string;
}

const en: Sentences = {
  unauthenticated: 'Your sign-in has ended. Sign in, then try again.',
  not_found: 'It has been deleted, or you may not see it.',
  rate_limited: 'That was too many tries in a short time. Wait a little, then try again.',
  overloaded: 'The server is busy. Try again shortly.',
  internal_error: 'Something went wrong in the server. Its log says what.',
  request_too_large: 'That is more than the server takes in one request.',
  model_not_found: 'That model has been withdrawn, or is no longer open to you.',
  ambiguous_model: 'Several models have that name. Choose one from the list.',
  budget_exceeded: "The App's budget does not cover this call.",
  insufficient_balance: 'The balance does not cover this call. An admin can top it up.',
  credential_unavailable: "The model's key could not be read. Its owner can enter it again.",
  daemon_unavailable: 'The daemon that should answer is not connected.',
  upstream_rejected: 'The provider refused the request.',
  upstream_timeout: 'The model did not answer in time.',
  upstream_rate_limited: 'The model is busy. Try again shortly.',
  upstream_invalid_response: "The provider's reply was not a valid answer.",

  name_taken: 'That name is taken.',
  stale_version: 'Someone saved a change in the meantime. Look it over, then try again.',
  in_use: 'It is still in use. Change or delete what uses it first.',
  wrong_login: 'The user name or the password is wrong.',
  user_deactivated: 'That user has been deactivated.',
  no_password: 'This user signs in through the host app, and has no password here.',
  last_admin: 'This is the last active admin. Make another user an admin first.',
  last_owner: 'A team needs an Owner. Change the role of another member to Owner first.',
  only_owner_of_teams: 'This user is the only Owner of a team. Give it another under Admin, Team owners.',
  team_has_owners: 'That team has several Owners, who manage its members themselves.',
  team_not_empty: 'The team still holds something. Delete its models, decisions and subteams, and empty its balance.',
  no_parent_team: 'The part of the name before the last / must be an existing team.',
  not_a_member: 'You are not a member of this team.',
  role_too_low: 'Your role does not allow this.',
  place_taken: 'Another binding already covers this.',
  no_binding: 'No binding covers the place that it came from. Bind that first.',
  no_text: "The message's text is no longer kept, so there is nothing to send.",
  already_delivered: 'Those agents already have a delivery of this message. Use Send again on it.',
  provider_taken: 'There is already a key for that provider. Edit that one.',
  dataset_full: 'A dataset holds at most 100,000 rows.',
  no_text_to_label: 'This evaluation has no text to label.',
  no_labelled_rows: 'No row has a label yet. Label some first.',
  label_not_an_answer:
    'Some labels are not answers of this version of the question. Correct them, or choose another version.',
  labels_not_answers: 'Yes/no labels do not say which answer is right.',
  model_closed: 'The model is gone, or closed to you.',
  run_unfinished: 'Some rows have not been asked yet. Let the run end, or resume it.',
  needs_probabilities: "This needs each option's probability, and only the chosen one's was imported.",
  fit_changed: 'The rows have changed since this fit, so nothing was written. Fit again.',
  matches_everything: 'Only a condition that matches every answer keeps this promise.',
  no_such_condition: 'The binding has no condition for these answers. Add one, then apply.',
  not_as_measured: "The decision's question or model has changed since this experiment. Run another.",
  answers_of_other_model: "These answers were not imported under the name of the decision's model.",
  input_too_long: 'The text is too long for this model.',
  input_rejected: 'The provider refused this text or these questions.',
  input_blocked: "The provider's firewall or content filter refused this text.",
  key_rejected: 'The provider refused the API key.',
  no_credit: 'The provider has no credit left for this key.',
  wrong_address: "No provider answers at the model's address. Check its base URL.",
  unknown_model: 'The provider has no such model. Check the model id.',
  provider_outage: 'The provider is out of reach. Try again later.',
};

const zh: Sentences = {
  unauthenticated: '登录已过期。请重新登录后再试。',
  not_found: '它已被删除，或你无权查看。',
  rate_limited: '短时间内尝试次数过多，请稍后再试。',
  overloaded: '服务器繁忙，请稍后再试。',
  internal_error: '服务器内部出错，详情见其日志。',
  request_too_large: '内容超出了单次请求的大小上限。',
  model_not_found: '该模型已下线，或不再向你开放。',
  ambiguous_model: '有多个模型使用这个名称，请从列表中选择一个。',
  budget_exceeded: '应用的预算不足以支付这次调用。',
  insufficient_balance: '余额不足以支付这次调用，管理员可以充值。',
  credential_unavailable: '无法读取该模型的密钥，其所有者可以重新填写。',
  daemon_unavailable: '负责回答的守护进程未连接。',
  upstream_rejected: '提供方拒绝了请求。',
  upstream_timeout: '模型没有及时回答。',
  upstream_rate_limited: '模型繁忙，请稍后再试。',
  upstream_invalid_response: '提供方的回复不是有效的回答。',

  name_taken: '该名称已被使用。',
  stale_version: '在此期间有人保存了修改。请查看后重试。',
  in_use: '它仍在被使用。请先修改或删除使用它的内容。',
  wrong_login: '用户名或密码不正确。',
  user_deactivated: '该用户已被停用。',
  no_password: '该用户通过宿主应用登录，在这里没有密码。',
  last_admin: '这是最后一位启用中的管理员。请先将另一位用户设为管理员。',
  last_owner: '团队必须有所有者。请先将另一位成员的角色改为所有者。',
  only_owner_of_teams: '该用户是某个团队唯一的所有者。请先在“管理 › 团队所有者”中另行指定。',
  team_has_owners: '该团队有多位所有者，成员由他们自行管理。',
  team_not_empty: '团队中仍有内容。请先删除其模型、决策和子团队，并清空余额。',
  no_parent_team: '名称中最后一个 / 之前的部分必须是已有的团队。',
  not_a_member: '你不是该团队的成员。',
  role_too_low: '你的角色无权执行此操作。',
  place_taken: '已有另一个绑定覆盖了这里。',
  no_binding: '没有绑定覆盖它的来源，请先绑定。',
  no_text: '消息文本已不再保留，没有可发送的内容。',
  already_delivered: '这条消息已经投递给这些智能体，请在该投递上使用“重新发送”。',
  provider_taken: '该提供方已有密钥，请直接编辑它。',
  dataset_full: '一个数据集最多容纳 100,000 行。',
  no_text_to_label: '这条评估没有可标注的文本。',
  no_labelled_rows: '还没有任何一行带有标签，请先标注。',
  label_not_an_answer: '有些标签不是该版本问题的答案。请更正它们，或选择其他版本。',
  labels_not_answers: '是/否标签无法说明哪个答案正确。',
  model_closed: '该模型已不存在，或未向你开放。',
  run_unfinished: '还有一些行尚未询问。请等待运行结束，或继续运行。',
  needs_probabilities: '这需要每个选项的概率，但只导入了所选选项的概率。',
  fit_changed: '拟合之后数据已有变化，因此没有写入任何内容。请重新拟合。',
  matches_everything: '只有匹配所有回答的条件才能满足这一承诺。',
  no_such_condition: '该绑定没有针对这些回答的条件。请先添加，再应用。',
  not_as_measured: '此实验之后，决策的问题或模型已改变。请重新运行实验。',
  answers_of_other_model: '这些回答不是以该决策所用模型的名义导入的。',
  input_too_long: '文本超出了该模型的长度上限。',
  input_rejected: '提供方拒绝了这段文本或这些问题。',
  input_blocked: '提供方的防火墙或内容过滤拒绝了这段文本。',
  key_rejected: '提供方拒绝了 API 密钥。',
  no_credit: '该密钥在提供方的额度已用完。',
  wrong_address: '模型的地址上没有提供方响应，请检查基础 URL。',
  unknown_model: '提供方没有这个模型，请检查模型 ID。',
  provider_outage: '暂时无法连接提供方，请稍后再试。',
};

export const FAILURE_WORDS: Translated<FailureWords> = {
  en: {
    unreachable: 'The server did not answer. Check your connection, then try again.',
    codes: en,
    problem: (english) => english,
    other: (_status, english) => english,
  },
  zh: {
    unreachable: '服务器没有响应。请检查网络后重试。',
    codes: zh,
    problem: problemInChinese,
    other: (status, english) => `${status >= 500 ? '服务暂时不可用' : '请求被拒绝'}（${english}）`,
  },
};
