// How far the coders agree, and the texts on which they don't.

import { SIDE_WORDS, STANCES, ask, coder, coderForm, counted, fill, h, saving, swatch } from "./shared.js";

const named = (name) => name || "An unnamed coder";

export async function showCoders(element) {
  function dispute({ id, target, text, votes, stance, settled, notes }) {
    const settle = async (label) => {
      await saving(() => ask("correct", {}, { id, coder: coder.get(), label, previous: stance }));
      await refresh();
      element.querySelector(`[data-place="${id} ${label}"]`)?.focus();
    };
    return h("article", { class: "card" },
      h("h3", {}, settled ? `Settled as ${settled.label} by ${named(settled.by)} ` : "Not settled ", h("span", { class: "quiet" }, `toward ${target}`)),
      h("div", { class: "comment", dir: "auto", tabindex: text.length > 600 ? 0 : null }, text),
      h("ul", {}, Object.entries(votes).map(([who, label]) => h("li", {}, `${named(who)}: ${label}`, Object.hasOwn(notes, who) && ` (“${notes[who]}”)`))),
      h("div", { class: "row", role: "group", "aria-label": "Settle as" }, "Settle as",
        STANCES.map((label) => h("button", { "aria-pressed": String(settled?.label === label), "data-place": `${id} ${label}`, onclick: () => settle(label) }, swatch(label), SIDE_WORDS[label]))));
  }

  async function refresh() {
    const { coders, agreement, disputes } = await ask("coders");
    fill(element,
      h("section", { class: "card" },
        h("h2", {}, "Agreement"),
        h("ul", {}, coders.map(([name, count]) => h("li", {}, `${named(name)}: ${counted(count, "label")}`))),
        h("p", { id: "agreement" }, agreement ?? ["No text has two coders yet. Ask a colleague to open ", h("a", { href: "#label" }, "Label"),
          " under their own name: they get the same texts, and don't see your labels."])),
      disputes.length > 0 && (coder.get() ? disputes.map(dispute) : coderForm(refresh)));
  }

  await refresh();
  return { refresh };
}
