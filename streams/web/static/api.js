// Asking the worker, and the view's place in the address bar.

export class Refused extends Error {
  constructor(status, { error, suggestions = [] }) {
    super(error);
    Object.assign(this, { status, suggestions });
  }
}

/** An array gives one parameter for each of its items. */
function queryString(parameters) {
  const pairs = Object.entries(parameters).flatMap(([name, value]) =>
    [value].flat().map((one) => [name, one]),
  );
  const text = String(new URLSearchParams(pairs.filter(([, value]) => value != null && value !== "")));
  return text && `?${text}`;
}

export async function get(path, parameters = {}) {
  const response = await fetch(`api/${path}${queryString(parameters)}`, {
    signal: AbortSignal.timeout(15000),
  });
  if (!response.ok) throw new Refused(response.status, await response.json());
  return response.json();
}

export async function getAll(path, parameters = {}) {
  const items = [];
  for (let offset = 0; offset != null;) {
    const page = await get(path, { ...parameters, offset, limit: 500 });
    items.push(...page.items);
    offset = page.next_offset;
  }
  return items;
}

export function place() {
  const [view, query] = location.hash.replace(/^#\/?/, "").split(/\?(.*)/s);
  return { view, parameters: new URLSearchParams(query) };
}

export const link = (view, parameters) => `#/${view}${queryString(parameters)}`;

/** Keeps a view's choices in the address, so that it can be reloaded and shared. */
export const remember = (parameters) => history.replaceState(null, "", link(place().view, parameters));
