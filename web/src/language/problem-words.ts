/**
 * What the server and its validators say of one field or one failed attempt, in Chinese. As in gettext, the English is the key. Each `{}`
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
  'is for decision and chat models only': '仅适用于决策模型和对话模型',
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
  "Binding '{}' already covers {}": '绑定“{}”已经覆盖了这里',
  'The webhook answered {}': 'Webhook 返回了 {}',
  'No answer within {} seconds': '{} 秒内没有响应',
  'The agent has been deleted': '智能体已被删除',
  'The agent has neither a webhook nor a daemon': '智能体既没有 Webhook，也没有守护进程',
  "A stranger's event may not start a command": '陌生人的事件不能启动命令',
  'The command exited with {}': '命令的退出码为 {}',
  "The command could not be started. See the daemon's log": '命令无法启动，请查看守护进程的日志',
  'The daemon has no command for this agent': '守护进程没有该智能体的命令',
  'The command ran past its timeout': '命令运行超时',
  'The command was killed': '命令被终止',
  'The connector has been deleted': '连接器已被删除',
  'The model refused to answer': '模型拒绝回答',
  'must name an agent, or be left out': '请至少选择一个智能体',
  'must say who gets it, since the binding would send it to nobody by default':
    '该绑定默认不会交给任何人，请选择智能体',
  "must be one of the binding's agents": '必须是该绑定的智能体之一',
  "must be no daemon's agent, since event {} is a stranger's": '事件 {} 来自陌生人，不能交给守护进程上的智能体',
  'must name 1 to {} agents': '必须指定 1 到 {} 个智能体',
  "must give an agent's name for one of the binding's channels": '请为该频道选择一个智能体',
  'must name {}model of your catalog': '必须是你目录中的模型',
  "must be one of this team's models or a public one": '必须是本团队的模型或公共模型',
  'must say which team: several have a model of that name': '多个团队都有同名模型，必须指明团队',
  'would take the balance past {} dollars': '会使余额超过 {} 美元',
  '{} has no effect: Verdict reads no such field': '{} 不起作用：Verdict 不读取该字段',
  '{} has no effect: it is for public models only': '{} 不起作用：它仅适用于公共模型',
  'spec.allowedUsers has no effect while {}: every user has the model':
    '白名单未开启，名单不起作用：所有用户都可以使用该模型',
  'spec.allowedUsers has entries that match nobody: {}. Letter case counts in a user name':
    '白名单中有不对应任何用户的名称：{}。用户名区分大小写',
  'must be a day or a time with its zone, such as 2027-01-31 or 2027-01-31T09:00:00Z':
    '必须是日期或带时区的时间，例如 2027-01-31 或 2027-01-31T09:00:00Z',
  'must be given, since a decision cannot use {}, which answered last': '必须选择，因为决策无法使用最近作答的 {}',
  'must be in the future': '必须是将来的时间',
  'would limit nothing, since no listed model has a price. Limit calls instead':
    '不起作用，因为所列模型都没有价格。请改为限制调用次数',
  'names the same model as models[{}]': '与 models[{}] 是同一个模型',
  'keepText has no effect: this namespace keeps no text': '保留文本的比例不起作用：此命名空间不保留文本',
  'budget.dollars has no effect: no listed model has a price': '金额预算不起作用：所列模型都没有价格',
  'must match at least one answer': '至少要匹配一个答案',
  'must be a file that can be read': '必须是可以读取的文件',
  'must be given for each word': '每个词都必须指定',
  'The file has no rows': '文件中没有数据行',
  'The file has no row with a text': '文件中没有带文本的行',
  'The file has no answer for any labelled row': '文件中没有任何已标注行的回答',
  'The file has no column {}. Its columns are {}': '文件中没有 {} 列，现有的列是 {}',
  'The file has {} columns named {}': '文件中有 {} 列都叫 {}',
  'The file has more than {} rows': '文件超过了 {} 行',
  'The file has more than {} columns': '文件超过了 {} 列',
  'The file has more than {} cells, counting blank ones': '文件超过了 {} 个单元格（含空白的）',
  "The file has a p_ column for some of the question's answers, but not for all": '文件只为部分答案提供了 p_ 列',
  'The file is neither XLSX nor {} text. Save it as one of those, or give its encoding, such as windows-1252 or utf-16':
    '文件既不是 XLSX，也不是 {} 文本。请另存为其中一种，或选择它的编码，如 gbk',
  'The file is not CSV, TSV, XLSX, JSON or JSONL. Save it as one of those':
    '文件不是 CSV、TSV、XLSX、JSON 或 JSONL，请另存为其中一种',
  'The file is not an XLSX workbook that can be read': '文件不是可以读取的 XLSX 工作簿',
  'The file is not valid JSON{}': '文件不是有效的 JSON{}',
  'The file holds several lists. Save the rows as one array, or one on each line':
    '文件中有多个列表。请把数据保存为一个数组，或每行一条',
  'Row {}: the text is empty': '第 {} 行：文本为空',
  'Row {}: the text is longer than {} characters': '第 {} 行：文本超过了 {} 个字符',
  'Row {}: it must be a JSON object': '第 {} 行：必须是 JSON 对象',
  'Row {}: it is not valid JSON{}': '第 {} 行：不是有效的 JSON{}',
  'Row {}: a quoted value does not end. Write a quote inside one as ""': '第 {} 行：引号没有闭合。值中的引号请写成 ""',
  'Row {}: it is unclear where a value that starts with a quote ends. Write a quote inside one as ""':
    '第 {} 行：无法确定以引号开头的值在何处结束。值中的引号请写成 ""',
  "Row {}: it has more cells than the header's {}. Put quotes around a value that holds the separator":
    '第 {} 行：单元格多于列名行的 {} 个。含分隔符的值请加引号',
  'Row {}: it has a value in column {}, which has no name. Put quotes around a value that holds the separator, or name the column':
    '第 {} 行：没有列名的第 {} 列中有值。含分隔符的值请加引号，或为该列命名',
  'Row {}: the probability {} must be a number from 0 to {}': '第 {} 行：概率 {} 必须是 0 到 {} 之间的数',
  'Row {}: the score {} must be a number from 0 to {}': '第 {} 行：评分 {} 必须是 0 到 {} 之间的数',
  "Row {}: its text is not in the dataset, or not as often. Import the file's rows first":
    '第 {} 行：数据集中没有这段文本，或没有这么多条。请先把该文件的行加入数据集',
  'must be lower: the decision would be larger than {} bytes': '必须更小，否则决策会超过 {} 字节',
  'must be lower: the embedded model takes at most {} examples in a question':
    '必须更小：内置模型的一个问题最多接受 {} 个示例',
  'must be lower: the examples would leave the model less than {} bytes for the message':
    '必须更小，否则留给消息的空间不足 {} 字节',
  'must be a list of 1 to {} models': '必须是 1 到 {} 个模型',
};

const PATTERNS: readonly (readonly [english: RegExp, chinese: string])[] = Object.entries(PROBLEMS).map(
  ([english, chinese]) => {
    const literals: string[] = english.split('{}').map((text) => text.replaceAll(/[$()*+.?[\\\]^|]/g, String.raw`\$&`));
    return [new RegExp(`^${literals.join('(.+)')}$`, 's'), chinese];
  },
);

/** One that has no entry stays as it is, which says more than a general sentence would. */
export function problemInChinese(problem: string): string {
  if (Object.hasOwn(PROBLEMS, problem)) return PROBLEMS[problem]!;
  for (const [english, chinese] of PATTERNS) {
    const values: string[] | undefined = english.exec(problem)?.slice(1);
    if (values) return chinese.replaceAll('{}', () => values.shift()!);
  }
  return problem;
}
