/**
 * What the server and its validators say of one field, in Chinese. As in gettext, the English is the key. Each `{}`
 * stands for a value, and the first entry that fits is taken.
 */
export const PROBLEMS: Readonly<Record<string, string>> = {
  'is required': '必须填写',
  'is required with a token': '填写令牌时必须一并填写',
  'is required, since the decision has none of its own': '必须填写，因为该决策没有自己的示例',
  'is given twice': '出现了两次',
  'is not a known field': '不是已知的字段',
  'is not a field of a {} question': '不是 {} 类型问题的字段',
  'is not a valid header name': '不是有效的请求头名称',
  'is not allowed as a name': '不能用作名称',
  'is not an option of the question': '不是该问题的选项',
  'is not your password': '与你的密码不符',
  'is for decision models only': '仅适用于决策模型',
  'does not exist': '不存在',
  'takes back more than is available': '扣回的金额超过了可用余额',
  'must be text': '必须是文本',
  'must be an object': '必须是对象',
  'must be an array': '必须是数组',
  'must be a list': '必须是列表',
  'must be true or false': '必须是 true 或 false',
  'must be an email address': '必须是邮箱地址',
  'must be one of {}': '必须是以下之一：{}',
  'must be {} to {} characters long': '长度必须为 {} 到 {} 个字符',
  'must be at most {} characters long': '最多 {} 个字符',
  'must have at least {} characters': '至少需要 {} 个字符',
  'must be at most {} bytes': '最多 {} 字节',
  'must be at most {} bytes of JSON': 'JSON 最多 {} 字节',
  "must be at most {}, the server's VERDICT_RETENTION_DAYS": '不能超过服务器的 VERDICT_RETENTION_DAYS，即 {}',
  'must be a whole number from {} to {}': '必须是 {} 到 {} 之间的整数',
  'must be a number from {} to {}': '必须是 {} 到 {} 之间的数',
  'must be a list of at most {} texts, each of 1 to {} characters': '最多 {} 项，每项 1 到 {} 个字符',
  'must be at least a billionth of a dollar': '至少为十亿分之一美元',
  'must be well-formed Unicode with no NUL character': '必须是不含 NUL 字符的有效 Unicode 文本',
  'must not be blank': '不能为空',
  'must hold some text': '不能为空',
  'must not start or end with a space, or hold control characters': '不能以空格开头或结尾，也不能含控制字符',
  'must not start or end with a space, hold control characters or be only dots':
    '不能以空格开头或结尾，不能含控制字符，也不能全是句点',
  'must be up to 5 parts joined by /, with no space or {}, and not be {}':
    '最多由 5 段以 / 连接而成，不能含空格或 {}，也不能是 {}',
  'must be a valid identifier, of letters, digits and {}': '只能包含字母、数字和 {}',
  'must be printable ASCII with no spaces': '必须是不含空格的可打印 ASCII 字符',
  'must be one line of ASCII text, at most {} characters long': '必须是单行 ASCII 文本，最多 {} 个字符',
  'must be one line of text, at most {} characters long': '必须是单行文本，最多 {} 个字符',
  'must be entered again, because the address changed': '地址已更改，必须重新填写',
  'must not copy the API key': '不能复制 API 密钥',
  'must not hold a query or a fragment': '不能包含查询参数或片段',
  "must be the service's root, or end in /v1 or /{}, for the protocol {}":
    '必须是服务的根地址，或以 /v1 或 /{} 结尾（协议为 {}）',
  'must be written as owner/name': '必须写成 owner/name',
  'must be text, an object or an array, and not empty': '不能为空，且必须是文本、对象或数组',
  'must be noul (yes/no), choice or score': '必须是 noul（是非）、choice 或 score',
  'must be an object with a type and instructions': '必须是含 type 和 instructions 的对象',
  'must not hold a blank name': '不能有空的名称',
  'must describe the level, not be null': '必须描述该等级',
  'must hold 1 to {} options, not {}': '必须有 1 到 {} 个选项，现有 {} 个',
  'must hold 1 to {} questions, not {}': '必须有 1 到 {} 个问题，现有 {} 个',
  'must hold {} to {} levels, not {}': '必须有 {} 到 {} 个等级，现有 {} 个',
  'must hold at most {} examples for the embedded model': '内置模型最多接受 {} 个示例',
  'must name a member of this team': '必须是本团队的成员',
  'must name at least one member': '至少需要一位成员',
  'must name a team or a user, and not both': '必须填写团队或用户之一',
  'must name an existing Daemon of this namespace': '必须是此命名空间中已有的守护进程',
  'must name at least one channel, unless directMessages is on': '至少需要一个频道，除非已开启私信',
  'must match at least one answer': '至少要匹配一个答案',
};

const PATTERNS: readonly (readonly [english: RegExp, chinese: string])[] = Object.entries(PROBLEMS).map(
  ([english, chinese]) => {
    const literals: string[] = english.split('{}').map((text) => text.replaceAll(/[$()*+.?[\\\]^|]/g, String.raw`\$&`));
    return [new RegExp(`^${literals.join('(.+)')}$`, 's'), chinese];
  },
);

/** One that has no entry stays as it is, which says more than a general sentence would. */
export function problemInChinese(problem: string): string {
  for (const [english, chinese] of PATTERNS) {
    const values: string[] | undefined = english.exec(problem)?.slice(1);
    if (values) return chinese.replaceAll('{}', () => values.shift()!);
  }
  return problem;
}
