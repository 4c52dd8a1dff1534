// One text of the random sample at a time, with no sign of what the model made of it.

import { SIDE_WORDS, STANCES, ask, coder, coderForm, counted, fill, h, run, shareTable, swatch, tell, working } from "./shared.js";

const MARGINS = [10, 7, 5, 3, 2];
const KEYS = { f: "favor", a: "against", n: "neutral", 1: "favor", 2: "against", 3: "neutral" };

export async function showLabel(element) {
  if (!run.target) return void fill(element, h("p", { class: "card" }, "No row of this run could be scored. The summary says why."));
  let state = null;
  let isSaving = false;
  const who = () => ({ target: run.target, coder: coder.get() });
  const margin = h("select", { id: "margin", onchange: () => refresh() },
    MARGINS.map((points) => h("option", { value: points / 100, selected: points === 5 }, `±${points} points`)));
  const note = h("input", { id: "note", maxlength: 2000, onkeydown: (event) => ["Enter", "Escape"].includes(event.key) && text.focus() });
  const text = h("div", { id: "comment", class: "comment", dir: "auto", tabindex: 0, "aria-live": "polite" });
  const [place, estimate, needed, last] = ["p", "div", "span", "p"].map((tag) => h(tag, {}));
  const key = (letter) => h("kbd", {}, letter);
  const choices = STANCES.map((label) => h("button", { onclick: () => give(label) }, swatch(label), SIDE_WORDS[label], key(label[0].toUpperCase())));
  const undo = h("button", { onclick: () => takeBack() }, "Undo", key("U"));
  const learn = h("button", { onclick: () => working("learn", {}) }, "Learn from the labels");

  function draw(next) {
    if (next.text?.id !== state?.text?.id) {
      note.value = next.text?.note ?? "";
      text.scrollTop = 0;
    }
    state = next;
    const done = next.is_whole_run ? "You have labelled every text of this run." : "That is as far as the sample was drawn. Start the review again to draw more.";
    fill(text, next.text?.text ?? h("strong", {}, done));
    fill(place, `${counted(next.labelled, "text")} labelled by ${coder.get()}. `, h("button", { class: "plain", onclick: askName }, "Change name"));
    fill(last, next.last && `Saved: the last text as ${next.last.label}.`);
    choices.forEach((button) => (button.disabled = !next.text));
    undo.disabled = !next.last;
    learn.disabled = next.sample_size < next.minimum.learn;
    const missing = next.minimum.estimate - next.sample_size;
    fill(estimate, next.shares
      ? [shareTable(next.shares), h("p", { class: "quiet" }, `95% intervals, from ${counted(next.sample_size, "labelled text")}.`)]
      : [h("progress", { max: next.minimum.estimate, value: next.sample_size }), h("p", {}, `The shares appear after ${counted(missing, "more label")}.`)]);
    fill(needed, next.needed ? `needs about ${counted(next.needed, "more label")}.` : "is reached.");
  }

  async function send(change) {
    if (isSaving) return;
    isSaving = true;
    try {
      draw(await ask("label", { margin: margin.value }, { ...who(), ...change }));
      tell("");
    } catch (error) {
      tell(`Not saved. ${error.message}`, true);
      if (error.isConflict) await refresh();
    } finally {
      isSaving = false;
    }
  }

  const refresh = async () => coder.get() && draw(await ask("next", { ...who(), margin: margin.value }));
  const give = (label) => state.text && send({ id: state.text.id, label, previous: null, note: note.value });
  const takeBack = () => state.last && send({ id: state.last.id, label: null, previous: state.last.label });

  function askName() {
    state = null;
    fill(element, coderForm(() => start().catch((error) => tell(error.message, true))));
  }

  async function start() {
    await refresh();
    const toward = run.target === "the proposal" && run.proposal ? [] : [h("strong", {}, "Toward: "), run.target, h("br")];
    fill(element, h("div", { class: "labelling" },
      h("section", { class: "card" },
        h("p", { class: "proposal", dir: "auto" }, toward, run.proposal && [h("strong", {}, "The proposal: "), run.proposal]),
        h("div", { class: "choices" }, choices, undo),
        text,
        h("label", {}, h("span", {}, "Note, saved with your label", key("T")), note),
        h("div", { class: "quiet" }, h("p", {}, "Skip none: a text that takes no clear side is neutral."), last, place)),
      h("aside", { class: "card" },
        h("h2", {}, "Checked shares"), estimate,
        h("p", {}, h("label", { class: "inline" }, "A margin of ", margin), " ", needed),
        learn,
        h("p", { class: "quiet" }, `From ${state.minimum.learn} labels on, this mends the mistakes that the model repeats.`))));
    text.focus({ preventScroll: true });
  }

  function onKey(event) {
    const pressed = event.key.toLowerCase();
    if (!state) return;
    if (Object.hasOwn(KEYS, pressed)) give(KEYS[pressed]);
    else if (pressed === "u") takeBack();
    else if (pressed === "t") note.focus();
    else return;
    event.preventDefault();
  }

  if (coder.get()) await start();
  else askName();
  return { refresh: () => state && refresh(), onKey };
}
