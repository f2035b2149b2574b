// Calls the API. The token lives in this tab alone, and leaves the address bar at once.

const TOKEN = 'sluice-token';

export class ApiError extends Error {
  constructor(status, { error, remedy }) {
    super(error);
    this.status = status;
    this.remedy = remedy;
  }
}

export function setToken(token) {
  // A header takes only ASCII, and so does a token.
  sessionStorage.setItem(TOKEN, token.replace(/[^!-~]/g, ''));
}

export function hasToken() {
  return Boolean(sessionStorage.getItem(TOKEN));
}

/** Returns whether the address held a token. */
export function takeTokenFromLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (token) {
    setToken(token);
    history.replaceState(null, '', location.pathname);
  }
  return Boolean(token);
}

/** A BIGINT past 2^53 keeps its digits. */
function exactly(key, value, context) {
  return Number.isInteger(value) && !Number.isSafeInteger(value) ? context?.source ?? value : value;
}

async function send(method, path, body, patienceMs = 30_000) {
  const token = sessionStorage.getItem(TOKEN);
  let response;
  let json;
  try {
    response = await fetch(`api/${path}`, {
      method,
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(patienceMs),
    });
    json = JSON.parse(await response.text(), exactly);
  } catch {
    throw new ApiError(0, { error: 'Sluice does not answer.', remedy: 'Check that it is running, and that its target answers.' });
  }
  if (!response.ok) {
    throw new ApiError(response.status, json);
  }
  return { json, next: response.headers.get('Link')?.match(/<(.*)>/)[1] };
}

export async function call(method, path, body, patienceMs) {
  return (await send(method, path, body, patienceMs)).json;
}

/** For what is asked each second: an answer that takes long is itself bad news. */
export async function watch(path) {
  return (await send('GET', path, undefined, 4_000)).json;
}

/** A page's items as `json`, and as `next` the query of the page after it. */
export function page(path) {
  return send('GET', path);
}

export function pathOf(table, action) {
  return `tables/${encodeURIComponent(table.target)}/${action}`;
}
