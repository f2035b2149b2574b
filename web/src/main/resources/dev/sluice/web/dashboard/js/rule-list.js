// One part of the rule editor: the lines of keep, of set or of omit.

import { button, el, show } from './dom.js';

const WORDS = {
  keep: { title: 'Keep rows where', name: 'name', expression: 'age >= 18', add: 'Add a condition' },
  set: { title: 'Set columns', name: 'column', expression: 'TRIM(name)', add: 'Add a column' },
  omit: { title: 'Omit columns', name: 'column', add: 'Omit a column' },
};

let linesMade = 0;

export function createRuleList(part, changed) {
  const words = WORDS[part];
  const list = el('div.lines');
  const adder = button(words.add, () => add({ name: '', expression: '' }).inputs[0].focus(), { class: 'quiet' });
  let lines = [];

  function add(rule) {
    const problem = el('p.problem', { id: `problem-${linesMade++}`, 'aria-live': 'polite' });
    const inputs = ['name', 'expression'].filter((field) => words[field]).map((field) => {
      const input = el(`${field === 'name' ? 'input' : 'textarea'}.${field}`, {
        'aria-label': `${part} ${field}`,
        'aria-describedby': problem.id,
        placeholder: words[field],
        spellcheck: false,
        autocapitalize: 'off',
        rows: 1,
        oninput: changed,
      });
      input.value = rule[field];
      return input;
    });
    const remover = button('×', () => remove(line), { class: 'quiet', 'aria-label': `Remove this ${part} line` });
    const line = { inputs, problem, node: el('div.line', {}, inputs, remover, problem) };
    lines.push(line);
    list.append(line.node);
    return line;
  }

  function remove(line) {
    lines = lines.filter((other) => other !== line);
    line.node.remove();
    adder.focus();
    changed();
  }

  const written = () => lines.filter((line) => line.inputs.some((input) => input.value.trim()));

  return {
    node: el('fieldset', { name: part }, el('legend.label', {}, words.title), list, adder),

    reset(rules) {
      lines = [];
      show(list);
      rules.forEach((rule) => add(part === 'omit' ? { name: rule } : rule));
    },

    value: () => written().map(({ inputs: [name, expression] }) =>
      (expression ? { name: name.value, expression: expression.value } : name.value)),

    /** Puts each problem under its line. They must be those of the present value. */
    blame(problems) {
      for (const line of lines) {
        const own = problems.filter((problem) => problem.part === part && written()[problem.index] === line);
        show(line.problem, own.map((problem) => `${problem.cause} ${problem.remedy} `));
        line.inputs.at(-1).setAttribute('aria-invalid', own.length > 0);
      }
    },
  };
}
