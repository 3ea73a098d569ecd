// The sheet that slides up to ask something. It stays open, with all that was typed, until the door has agreed.
"use strict";

const sheetDialog = () => /** @type {HTMLDialogElement} */ (byId("sheet"));

/**
 * @param {string} title @param {Child[]} content
 * @param {{label: string, work: SheetWork, look?: "primary" | "danger"}} [submit] The main button, which Enter presses.
 */
function openSheet(title, content, submit) {
  const heading = html("h2", { id: "sheet-title", tabindex: -1 }, title);
  const form = html(
    "form",
    {
      onsubmit(event) {
        event.preventDefault();
        if (submit) finishSheet(submit.work);
      },
    },
    html(
      "header",
      {},
      heading,
      html("button", { type: "button", "aria-label": "Close", onclick: closeSheet }, icon("close")),
    ),
    ...content,
    html("p", { id: "sheet-problem", role: "alert" }),
    submit && html("button", { class: submit.look ?? "primary" }, submit.label),
  );
  const dialog = sheetDialog();
  dialog.replaceChildren(form);
  // Only a tap on the backdrop has the dialog itself as its target.
  dialog.onclick = (event) => {
    if (event.target === dialog) closeSheet();
  };
  if (!dialog.open) dialog.showModal();
  const name = /** @type {HTMLElement | null} */ (form.querySelector("[autofocus]"));
  (name ?? heading).focus();
}

function closeSheet() {
  if (sheetDialog().open) sheetDialog().close();
}

/** @typedef {() => Promise<string | null>} SheetWork Gives the commands. It returns what to say of its success, or null if it has opened another sheet. */

/** @param {SheetWork} work */
async function finishSheet(work) {
  const form = sheetDialog().firstElementChild;
  const problem = byId("sheet-problem");
  if (!form || form.hasAttribute("aria-busy")) return;
  form.setAttribute("aria-busy", "true");
  problem.textContent = "";
  // The door may be slow, and meanwhile the sheet may be closed or another one opened.
  const isShown = () => form.isConnected && sheetDialog().open;
  try {
    const done = await work();
    if (done === null) return;
    if (isShown()) closeSheet();
    toast(done);
  } catch (error) {
    if (!isShown()) return toast(failureWords(error), "bad");
    problem.textContent = failureWords(error);
    problem.scrollIntoView({ block: "nearest" });
  } finally {
    form.removeAttribute("aria-busy");
  }
}

/** A button of a sheet that answers its question. @param {string} label @param {SheetWork} work @param {"primary" | "soft" | "danger" | "plain"} look */
const choice = (label, work, look = "soft") => button(label, () => finishSheet(work), look);

/** The work of giving one command. @param {Door} door @param {string} command @param {string} done @returns {SheetWork} */
const giving = (door, command, done) => () => door.command(command.trim()).then(() => done);

/** Something to know before answering. @param {Child} text */
const caveat = (text) => text && html("p", { class: "caveat" }, text);

/** Adds the door's own warnings, for the few commands whose catches the page cannot foresee. @param {string} done @param {Reply} reply */
const withWarnings = (done, reply) => [done, ...reply.all("warning").map(sentence)].join(" ");
