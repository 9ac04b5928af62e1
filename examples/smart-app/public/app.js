const QUESTIONS = {
  urgent: {
    type: 'noul',
    instructions: 'Is it urgent?',
    // The embedded model answers a yes/no question only from examples.
    criteria: {
      true: { examples: ['Please fix this today', 'We are losing money, help us now', 'Our whole site is down'] },
      false: { examples: ['No hurry, just an idea', 'Maybe some time next year', 'I am only curious about this'] },
    },
  },
  team: {
    type: 'choice',
    instructions: 'Which team should take it?',
    criteria: {
      Billing: 'Charges, invoices and refunds',
      Technical: 'Errors, crashes and outages',
      Sales: 'Plans, prices and demos',
    },
  },
  severity: {
    type: 'score',
    instructions: 'How badly is the customer affected?',
    criteria: ['A small annoyance', 'A problem with a workaround', 'Completely blocked'],
  },
};

const SAVED_MODEL = 'model';
const byId = (id) => document.getElementById(id);
const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);
const picker = byId('model');
let isSending = false;

async function call(path, body) {
  const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(path, body ? post : {});
  const reply = await response.json();
  if (!response.ok) throw Object.assign(new Error(reply.error.message), { code: reply.error.code });
  return reply;
}

function showState(notice = byId('notice').textContent) {
  byId('notice').textContent = notice;
  byId('send').disabled = isSending || picker.value === '';
  byId('send').textContent = isSending ? 'Asking…' : 'Send';
}

/** The default is only for someone who has never chosen. A model that is gone is never replaced in silence. */
async function loadCatalog() {
  try {
    const { models, defaultModel } = await call('api/catalog');
    const wanted = localStorage.getItem(SAVED_MODEL) ?? (picker.value || defaultModel);
    const isOffered = models.some(({ id }) => id === wanted);
    const options = models.map((model) => new Option(labelOf(model, models), model.id));
    if (!isOffered) options.unshift(new Option(models.length > 0 ? 'Choose a model' : 'No models', ''));
    picker.replaceChildren(...options);
    picker.value = isOffered ? wanted : '';

    if (models.length === 0) showState('You have no decision models yet. Add one in Verdict, then refresh.');
    else showState(isOffered ? '' : 'The model that you were using is no longer available. Choose another.');
  } catch (error) {
    showState(`The models could not be loaded. ${error.message}.`);
  }
}

function labelOf({ displayName, type, namespace }, models) {
  if (models.filter((other) => other.displayName === displayName).length === 1) return displayName;
  return `${displayName} (${{ user: 'personal', group: namespace, public: 'public' }[type]})`;
}

async function send() {
  const model = picker.value;
  localStorage.setItem(SAVED_MODEL, model);
  byId('answers').replaceChildren();
  isSending = true;
  showState('');
  try {
    const { answers } = await call('api/decisions', { model, state: byId('ticket').value, questions: QUESTIONS });
    byId('answers').append(...Object.entries(QUESTIONS).map(([name, question]) => card(question, answers[name])));
  } catch (error) {
    if (error.code === 'model_not_found') await loadCatalog();
    else showState(`No answer. ${error.message}.`);
  }
  isSending = false;
  showState();
}

function card(question, answer) {
  const section = fromTemplate('answer');
  const [title, result] = section.firstElementChild.children;
  title.textContent = question.instructions;
  // A refusal is neither a "no" nor an error, and the other questions are still answered.
  if (answer.type === 'refusal') {
    section.className = 'refused';
    result.textContent = 'The model declined to answer';
    return section;
  }
  const outcomes = outcomesOf(answer);
  result.textContent = answer.choice ?? outcomes.toSorted((a, b) => b[1] - a[1])[0][0];
  section.append(...outcomes.map(bar));
  return section;
}

function outcomesOf({ type, noul, probabilities, legend }) {
  if (type === 'noul') return Object.entries({ Yes: noul, No: 1 - noul });
  return Object.entries(probabilities).map(([key, probability]) => [legend?.[key] ?? key, probability]);
}

function bar([name, probability]) {
  const row = fromTemplate('bar');
  const [label, meter, percent] = row.children;
  label.textContent = name;
  meter.value = probability;
  percent.textContent = `${Math.round(probability * 100)}%`;
  return row;
}

picker.addEventListener('change', () => {
  if (picker.value) localStorage.setItem(SAVED_MODEL, picker.value);
  showState('');
});
byId('refresh').addEventListener('click', () => void loadCatalog());
byId('form').addEventListener('submit', (event) => {
  event.preventDefault();
  void send();
});
await loadCatalog();
