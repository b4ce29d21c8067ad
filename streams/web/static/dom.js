// Building the page. Strings become text nodes and never markup.

export function h(description, properties, ...children) {
  const [tag, ...classes] = description.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.filter(Boolean).join(" ");
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (value == null) continue;
    if (name === "style") for (const rule of Object.entries(value)) element.style.setProperty(...rule);
    else if (name.includes("-") || name === "list") element.setAttribute(name, value);
    else element[name] = value;
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export const name = (text) => h("bdi.name", { title: text }, text);
export const tag = (text, kind = text) => h(`span.tag.${kind}`, null, text);
export const empty = (...words) => h("p.state", null, words);
export const note = (...words) => h("p.note", null, words);
export const code = (text) => h("code", null, text);
export const field = (label, control) => h("label.field", null, label, control);
export const toolbar = (title, ...controls) => h("div.toolbar", null, h("h1", null, title), controls);

/** Each figure is [label, value, remark]. */
export function figures(...items) {
  const figure = ([label, value, remark]) =>
    h("div", null, h("dt", null, label), h("dd", null, value, remark && h("small", null, remark)));
  return h("dl.figures", null, items.map(figure));
}

/** Options are [value, label]. A list that has not changed is left alone, since it may be open. */
export function setOptions(select, options, chosen) {
  if (select.shown !== JSON.stringify(options)) {
    select.shown = JSON.stringify(options);
    fill(
      select,
      options.map(([value, label]) => h("option", { value }, label)),
    );
  }
  select.value = chosen;
}

export function choices(options, chosen, choose) {
  const buttons = options.map(([value, label]) => {
    const button = h("button", { "aria-pressed": value === chosen }, label);
    button.onclick = () => {
      for (const other of buttons) other.setAttribute("aria-pressed", other === button);
      choose(value);
    };
    return button;
  });
  return h("div.choices", null, buttons);
}

/** A column is {label, cell(row), kind?, hint?, sorted?, sort?()}; `kind` holds classes. */
export function table(columns, rows, keyOf = () => null) {
  const heading = ({ label, kind = "", hint, sorted, sort }) =>
    h(
      `th.${kind}`,
      { title: hint, scope: "col", "aria-sort": sorted },
      sort ? h("button", { onclick: sort, "data-focus": label }, label) : label,
    );
  const cells = (row) => columns.map(({ kind = "", cell }) => h(`td.${kind}`, null, cell(row)));
  const body = rows.map((row) => h("tr", { "data-key": keyOf(row) }, cells(row)));
  const head = h("thead", null, h("tr", null, columns.map(heading)));
  return h("div.scroll", null, h("table", null, head, h("tbody", null, body)));
}

export function pager(page, size, go) {
  if (page.total <= size && !page.offset) return null;
  const last = page.offset + page.items.length;
  const button = (label, offset) =>
    h("button", { disabled: offset == null, onclick: () => go(offset), "data-focus": label }, label);
  return h(
    "div.pager",
    null,
    h("span", null, `${page.offset + 1}–${last} of ${page.total.toLocaleString("en")}`),
    button("Previous", page.offset ? Math.max(page.offset - size, 0) : null),
    button("Next", page.next_offset),
  );
}
