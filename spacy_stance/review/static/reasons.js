// The codebook: reword, merge, delete and add reasons, then count them anew.

import { SIDE_WORDS, ask, counted, fill, h, link, run, select, working } from "./shared.js";

// Edits outlast a look at another view, until they are counted or discarded.
const drafts = new Map();
addEventListener("beforeunload", (event) => drafts.size > 0 && event.preventDefault());

export async function showReasons(element) {
  const target = run.target;
  let draft;

  async function load() {
    const summary = await ask("summary", { target });
    const reasons = (summary.reasons || []).toSorted((a, b) => b.side.localeCompare(a.side) || b.letters - a.letters);
    draft = drafts.get(target) ?? { mark: summary.mark, reasons, missed: summary.reasons && summary.missed[0] };
    draw();
  }

  function edited(reason) {
    drafts.set(target, draft);
    if (reason) reason.isEdited = true;
  }

  function restructure(change, focused = "#add") {
    edited();
    change();
    draw();
    element.querySelector(focused)?.focus();
  }

  function merge() {
    const [kept, ...others] = draft.reasons.filter((reason) => reason.isTicked);
    restructure(() => {
      kept.also = [...kept.also, ...others.flatMap((other) => [other.text, ...other.also])];
      if (others.some((other) => other.side !== kept.side)) kept.side = "any";
      Object.assign(kept, { isTicked: false, isEdited: true, notes: Object.assign({}, ...others.map((other) => other.notes), kept.notes) });
      draft.reasons = draft.reasons.filter((reason) => !others.includes(reason));
    });
  }

  async function recount() {
    const reasons = draft.reasons.filter(({ text }) => text.trim()).map(({ text, side, also, notes }) => ({ ...notes, reason: text, side, also }));
    if (await working("reasons", { target, mark: draft.mark, reasons })) await discard();
  }

  function discard() {
    drafts.delete(target);
    return load();
  }

  function line(reason, index, showMerge) {
    const setter = (name, read = (value) => value) => (event) => {
      reason[name] = read(event.target.value);
      edited(reason);
      fill(count, "not counted yet");
    };
    const count = h("span", { class: "count" }, reason.isEdited ? "not counted yet" : link(reason.filters, counted(reason.letters, "letter")));
    const tick = (event) => {
      reason.isTicked = event.target.checked;
      showMerge();
    };
    return h("li", { class: "card" },
      h("textarea", { "aria-label": `Reason ${index + 1}`, rows: 2, maxlength: 300, dir: "auto", oninput: setter("text") }, reason.text),
      reason.also.length > 0 && h("label", {}, "Also counts, one wording a line",
        h("textarea", { rows: reason.also.length + 1, oninput: setter("also", (value) => value.split("\n")) }, reason.also.join("\n"))),
      h("div", { class: "row actions" },
        h("div", { class: "row" }, select({ "aria-label": `Side of reason ${index + 1}`, onchange: setter("side") }, Object.entries(SIDE_WORDS), reason.side), count),
        h("div", { class: "row" },
          h("label", { class: "inline" }, h("input", { type: "checkbox", checked: Boolean(reason.isTicked), onchange: tick }), " Merge"),
          h("button", { onclick: () => restructure(() => draft.reasons.splice(index, 1)) }, "Delete"))));
  }

  function draw() {
    const merging = h("button", { onclick: merge }, "Merge the ticked");
    const showMerge = () => (merging.disabled = draft.reasons.filter((reason) => reason.isTicked).length < 2);
    const blank = { text: "", side: "against", also: [], notes: {}, isEdited: true };
    showMerge();
    fill(element,
      h("p", {}, draft.reasons.length
        ? "Word each reason as a plain statement. It is counted among the comments of its side. "
        : "This run has no reasons yet. Add your own, then count them. ",
      draft.missed && [link(draft.missed.filters, counted(draft.missed.letters, "letter")), " match none."]),
      h("div", { class: "row toolbar" },
        h("button", { class: "primary", onclick: recount }, "Save and count"),
        h("button", { id: "add", onclick: () => restructure(() => draft.reasons.unshift(blank), "textarea") }, "Add a reason"),
        merging,
        h("button", { onclick: discard }, "Discard changes")),
      h("ol", { class: "codebook" }, draft.reasons.map((reason, index) => line(reason, index, showMerge))));
  }

  await load();
  return { refresh: () => drafts.has(target) || load() };
}
