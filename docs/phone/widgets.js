// The pieces that the screens are made of.
"use strict";

/** @param {string} title @param {...Child} children */
function section(title, ...children) {
  return html(
    "section",
    { "data-key": title },
    html("h2", { class: "label" }, title),
    html("div", { class: "card" }, ...children),
  );
}

/** @param {string} label @param {() => unknown} action @param {"primary" | "soft" | "danger" | "plain"} look */
function button(label, action, look = "soft") {
  return html("button", { type: "button", class: look, "data-key": label, onclick: action }, label);
}

/** @param {Child} text */
const hint = (text) => text && html("p", { class: "hint" }, text);

/** A line of a list. With an action, all of it is a button. @param {IconName} name @param {string} title @param {Child} detail @param {(() => unknown) | false} [action] */
function row(name, title, detail, action) {
  const content = [
    html("span", { class: name === "alert" ? "badge warning" : "badge" }, icon(name)),
    html("span", { class: "words" }, html("b", {}, title), " ", detail && html("span", {}, detail)),
  ];
  if (!action) return html("div", { class: "row", "data-key": title }, ...content);
  return html("button", { type: "button", class: "row", "data-key": title, onclick: action }, ...content, icon("next"));
}

/** @param {string} label @param {HTMLElement} control */
const field = (label, control) => html("label", { class: "field" }, html("span", {}, label), control);

/** Shows a part of a form. What is hidden is also disabled, or it would still have to be filled in. @param {HTMLFieldSetElement} part @param {boolean} isShown */
function showPart(part, isShown) {
  part.hidden = part.disabled = !isShown;
}

/** A field for a name, which has to be more than spaces. @param {string} value */
function nameInput(value = "") {
  return html("input", {
    value,
    required: true,
    pattern: ".*\\S.*",
    maxlength: 64,
    autocomplete: "off",
    autofocus: true,
  });
}

/** @param {[value: string, label: string][]} options @param {string} chosen */
function menu(options, chosen) {
  return html(
    "select",
    {},
    ...options.map(([value, label]) => html("option", { value, selected: value === chosen }, label)),
  );
}

/**
 * A row of buttons, of which one is chosen.
 * @template {string} T
 * @param {string} name @param {[value: T, label: string][]} options @param {T} chosen @param {(value: T) => unknown} choose
 */
function segments(name, options, chosen, choose) {
  const buttons = options.map(([value, label]) =>
    html("button", { type: "button", "aria-pressed": String(value === chosen), onclick: () => choose(value) }, label),
  );
  return html("div", { class: "segments", role: "group", "aria-label": name }, ...buttons);
}

/** @param {"urgent" | "warning" | "news"} tone @param {IconName} name @param {string} title @param {string} text @param {...Child} actions */
function notice(tone, name, title, text, ...actions) {
  const buttons = actions.some(Boolean) && html("div", { class: "buttons" }, ...actions);
  const words = html("div", {}, html("h2", {}, title), html("p", {}, text), buttons);
  return html("section", { class: `notice ${tone}`, "data-key": title }, icon(name), words);
}
