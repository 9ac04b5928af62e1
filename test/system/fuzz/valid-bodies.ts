import { labelled } from '../../lab/fixtures.js';
import { CATEGORY, gateSpec, rule, YES } from '../../traffic/fixtures.js';
import { CHOICE, PASSWORD, SCORE, YES_NO } from '../../support/verdict.js';
import { manifest } from '../../support/workbench.js';

const QUESTIONS = { risk: { ...YES_NO, criteria: { true: 'Yes', false: 'No' } }, who: CHOICE, soon: SCORE };
const SAMPLE = { sender: 'a', text: 'Help', history: [{ sender: 'b', text: 'Hello' }] };
const CHAIN = {
  decision: 'category',
  rules: { list: [rule({ billing: 0.3 }, { step: 'second' }), rule({ spam: 0.5 }, 'skip')], otherwise: 'default' },
  steps: { second: { decision: 'needs-reply', rules: { list: [{ ...YES, then: { agent: 'desk' } }] } } },
};
const OPENAI_QUESTIONS = [
  { type: 'predicate', name: 'risk', instructions: 'Risk?' },
  { type: 'choice', name: 'who', instructions: 'Who?', choices: [{ value: 'a', description: 'A' }, { value: 'b' }] },
  { type: 'score', name: 'soon', instructions: 'When?', levels: [{ label: 'Later' }, { label: 'Now' }] },
];
const tool = (name, args) => ({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } });

/** Bodies that the server accepts, by the name of their schema. Each call makes new names, where those must be new. */
export function validBodies(verdict, world) {
  const name = verdict.uniqueName('fuzzed');
  const model = verdict.modelDocument({ spec: { price: { input: 1 } }, env: { custom_headers: { 'x-a': 'b' } } });
  const ask = { model: world.priced.id, state: { note: 'Stuck' }, questions: QUESTIONS, metadata: { order: 1 } };
  const resources = (kind, ...specs) => specs.map((spec) => manifest(kind, name, spec));
  const target = { answers: [true], precision: 0.8 };
  const bot = { use: 'shared_bot', connector: 'chat', channels: [name], channelDefaults: { [name]: 'desk' }, ...CHAIN };
  return {
    LoginDto: [{ user_name: 'admin', password: PASSWORD }],
    LoginFormDto: [{ username: 'admin', password: PASSWORD }],
    ChangePasswordDto: [{ current_password: PASSWORD, new_password: PASSWORD }],
    CreateUserDto: [{ user_name: name, password: PASSWORD }],
    UpdateUserDto: [{ is_active: true, role: 'user' }],
    CreateApiKeyDto: [{ name, scope: 'execute', expires_at: '2099-01-01T00:00:00Z' }],
    CreateGroupDto: [{ name }, { name: `${world.namespace}-above/${name}` }],
    UpdateGroupDto: [{ description: 'Ours' }],
    TransferDto: [{ new_owner_user_id: world.owner.id }],
    AddMemberDto: [{ role: 'Reporter', user_id: world.outsider.id }],
    MemberRoleDto: [{ role: 'Reporter' }],
    NameOwnerDto: [{ user_id: world.owner.id }],
    ApplyDto: [{ items: [manifest('Agent', name, {}), model, manifest('Team', name, {})] }],
    RestoreDto: [{}],
    ModelDto: [model],
    PublishModelDto: [{ name, json: model }],
    UpdatePublicModelDto: [{ name: world.priced.name, json: world.priced.document, is_active: true, is_visible: true }],
    ConnectionTestDto: [
      {
        provider_type: 'systemone',
        model_id: 'm',
        api_key: 'k',
        base_url: verdict.provider.url,
        model_category_type: 'decision',
        custom_headers: { 'x-a': 'b' },
      },
    ],
    BaseUrlDto: [{ protocol: 'openai', base_url: verdict.provider.url }],
    ExecuteDto: [ask, { ...ask, model: world.personal.id }],
    SystemOneRequestDto: [ask, { ...ask, model: world.personal.name }],
    OpenAiRequestDto: [
      {
        model: world.priced.name,
        input: [{ role: 'user', content: [{ type: 'input_text', text: 'Stuck' }] }],
        questions: OPENAI_QUESTIONS,
      },
      { model: world.personal.name, input: 'Stuck', questions: OPENAI_QUESTIONS },
      ask,
    ],
    ChatRequestDto: [{ model: world.writer.name, messages: [{ role: 'user', content: 'Hi' }] }],
    TopUpDto: [{ team: world.namespace, amount: 1 }],
    DecisionDto: resources(
      'Decision',
      { model: world.model.id, question: YES_NO, visibility: 'everyone', sample: SAMPLE },
      {
        model: { name: world.priced.name, type: 'public' },
        question: CATEGORY,
      },
    ),
    BindingDto: resources('Binding', gateSpec('desk', { channels: ['help'] }), bot, {
      ...world.issues.spec,
      repository: `acme/${name}`,
      authors: ['someone'],
    }),
    AgentDto: resources(
      'Agent',
      { webhook: { url: world.desk.url }, decisions: ['needs-reply'] },
      { daemon: 'laptop' },
    ),
    AppDto: resources('App', {
      models: [world.priced.name, { name: world.model.name, type: 'group' }],
      decisions: ['needs-reply'],
      budget: { dollars: 5, calls: 1000, period: 'week' },
      rateLimit: { perMinute: 600 },
      keepText: 0.5,
      expiresAt: '2099-01-01',
    }),
    RenewalDto: [{ graceSeconds: 60 }],
    SendFeedbackDto: [{ request_id: world.call.requestId, question: 'risk', label: true }],
    SaveQuestionDto: [{ name, model: world.model.id }],
    CheckThresholdDto: [{ answers: [true], threshold: 0.6 }],
    DaemonDto: resources('Daemon', { description: 'Mine' }),
    DatasetDto: resources('Dataset', { decision: 'needs-reply' }),
    ProviderKeyDto: resources(
      'ProviderKey',
      { provider: new URL(world.api.url).origin, apiKey: 'k', headers: { 'x-a': 'b' } },
      {
        provider: `https://${name}.invalid`,
        apiKey: 'k',
        endpoint: verdict.provider.url,
      },
    ),
    ConnectorDto: resources(
      'Connector',
      ...['github', 'gitlab', 'gitea', 'slack'].map((platform) => ({
        platform,
        secret: 'a secret of enough length',
        baseUrl: world.api.url,
        token: 't',
      })),
    ),
    AdoptShadowDto: [{}],
    AdoptionDto: [{ name, model: world.model.id }],
    EvaluateDto: [{ state: { note: 'Stuck' } }],
    TryDecisionDto: [{ sample: SAMPLE, question: SCORE }],
    TryBindingDto: [
      { sample: SAMPLE, channel: 'help' },
      { sample: SAMPLE, spec: bot },
    ],
    HistorySettingsDto: [{ retentionDays: 20, keepText: true }],
    ScenarioDto: [
      {
        use: 'shared_bot',
        question: { type: 'choice', keys: ['billing', 'spam'] },
        rules: CHAIN.rules,
        steps: { second: { question: { type: 'noul' }, rules: CHAIN.steps.second.rules } },
        event: { defaultAgent: 'desk' },
        answers: { root: { probabilities: { billing: 0.35, spam: 0.65 } }, second: { yes: 0.9 } },
      },
    ],
    ReleaseDto: [{ agents: ['desk'] }],
    ReleaseHeldDto: [
      { events: [world.skipped.eventId], agents: ['desk'] },
      { binding: 'gate', waitsFor: 'person' },
    ],
    HoldSelectionDto: [{ events: [world.skipped.eventId] }, { binding: 'gate', waitsFor: 'person', all: false }],
    DeadLetterSelectionDto: [{ ids: [world.deliveryToken], agent: 'desk' }, { all: true }],
    ReplyDto: [{ text: 'Soon', idempotencyKey: name }],
    LabelDto: [{ label: true }],
    EvaluationLabelDto: [{ label: true }, { label: 'no', origin: 'random' }],
    CopyExamplesDto: [{ perAnswer: 1 }],
    StartExperimentsDto: [{ dataset: 'few', models: [world.model.id] }],
    TargetDto: [{ answers: [true] }],
    FitThresholdDto: [target, { recall: 0.8 }],
    ApplyThresholdDto: [{ ...target, binding: 'gate' }],
    SetThresholdDto: [{ answers: [true], threshold: 0.6, binding: 'gate' }],
    RuleEditDto: [{ rules: YES, events: 5 }],
    ShadowCandidateDto: [{ rules: YES }, { question: { ...YES_NO, instructions: 'Other?' } }],
    GenericMessageDto: [{ id: name, channel: 'help', text: 'Help', sender: { id: 'someone' } }],
    JsonRpcDto: [
      tool('evaluateDecision', { decisionId: 'needs-reply', state: { text: 'Help' } }),
      tool('listDecisions', { query: 'needs', limit: 1, cursor: 'a' }),
      tool('draftDecision', { name, question: CHOICE, sample: SAMPLE }),
      {
        jsonrpc: '2.0',
        id: 1,
        method: 'initialize',
        params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name, version: '1' } },
      },
    ],
  };
}

/** A table that is both a dataset and a recording of answers to one. */
export const VALID_ROWS = [
  { text: 'Help 0', label: 'yes', probability: 0.9 },
  { text: 'chatter 1', label: 'no', probability: 0.1 },
];

export const FEW_ROWS = labelled(VALID_ROWS.map(({ text, label }) => [text, label]));
