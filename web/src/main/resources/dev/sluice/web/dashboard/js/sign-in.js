// Asks for the token, where the page was opened without the link that holds it.

import { hasToken, setToken } from './api.js';
import { el, failure } from './dom.js';

export function createSignIn(error, done) {
  const token = el('input', { type: 'password', required: '', autocomplete: 'off' });

  function submit(event) {
    event.preventDefault();
    setToken(token.value);
    done();
  }

  const node = el('section.sign-in.card.stack', {},
    el('h1', {}, 'This dashboard needs its token'),
    el('p.muted', {},
      'Open the link that Sluice printed when it started, or paste the token from the file ',
      el('code', {}, 'http-token'), ' in the pipeline’s ', el('code', {}, 'data-dir'), '.'),
    hasToken() && failure({ message: error.message }),
    el('form.ask', { onsubmit: submit }, el('label', {}, 'Token', token), el('button.primary', {}, 'Open')));
  return { node, focus: () => token.focus() };
}
