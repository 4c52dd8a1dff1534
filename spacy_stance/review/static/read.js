// Search and filter the comments, correct a stance, and choose quotes.

import { REPLY_WORDS, SIDE_WORDS, STANCES, ask, coder, counted, fill, h, link, number, percent, query, run, saving, select, swatch, tell } from "./shared.js";
import { groupTitle } from "./summary.js";

const SOURCES = { model: "the model", learned: "learning", person: "a person" };
const TYPING_PAUSE_MS = 200;

// The server counts characters as Python does, which is by code point.
function marked(line, reasons) {
  const characters = Array.from(line.text);
  const spans = [
    ...(line.evidence && line.stance === line.model_stance ? [[...line.evidence, "evidence", "The model's evidence"]] : []),
    ...reasons.map(([reason, , , start, end], index) => [start, end, "reason", reason, index + 1]),
    ...line.replies.map(([kind, , start, end]) => [start, end, "reply", REPLY_WORDS[kind]]),
  ];
  const edges = [...new Set([0, characters.length, ...spans.flatMap((span) => span.slice(0, 2))])].sort((a, b) => a - b);
  return edges.slice(1).map((end, index) => {
    const part = characters.slice(edges[index], end).join("");
    const over = spans.filter((span) => span[0] <= edges[index] && end <= span[1]);
    if (!over.length) return part;
    const numbers = over.filter((span) => span[4] && span[1] === end).map((span) => span[4]).join(",");
    return h("mark", { class: over.map((span) => span[2]).join(" "), title: over.map((span) => span[3]).join("\n"), "data-reasons": numbers || null }, part);
  });
}

function card(line, changed) {
  const reasons = line.matches.filter(([, side]) => side === line.stance || side === "any");
  const act = (name, isOn, words, path, change) => h("button", {
    "aria-pressed": isOn == null ? null : String(isOn),
    "data-place": `${line.row} ${name}`,
    onclick: async () => {
      await saving(() => ask(path, {}, { id: line.id, coder: coder.get(), previous: line.stance, ...change }));
      changed(line);
    },
  }, words);
  const quote = (choice, words) => act(choice, line.quote === choice, words, "quote", { choice: line.quote === choice ? null : choice });
  const facts = [
    line.id ? `${line.stance}, by ${SOURCES[line.source]}${line.source === "person" ? "" : ` (${percent(line.confidence)})`}` : `not scored: ${line.status}`,
    line.is_sampled && "in the random sample", line.date, line.organisation, ...Object.values(line.groups),
    line.submissions > 1 && counted(line.submissions, "submission"), line.campaign && `form letter ${line.campaign}`,
    ...new Set(line.replies.map(([kind]) => REPLY_WORDS[kind].toLowerCase())), line.detail,
  ];
  return h("article", { class: "card", "data-row": line.row },
    h("h3", {}, `Row ${line.row} `, h("span", { class: "quiet" }, facts.filter(Boolean).join(" · "))),
    h("div", { class: "comment", dir: "auto", tabindex: line.text.length > 600 ? 0 : null }, marked(line, reasons)),
    reasons.length > 0 && h("ol", { class: "quiet" }, reasons.map(([reason, side]) => h("li", {}, link({ reason: `${side}\n${reason}` }, reason)))),
    Object.entries(line.notes).map(([who, note]) => h("p", { class: "quiet" }, `Note by ${who}: ${note}`)),
    line.id && h("div", { class: "row actions" },
      h("div", { class: "row", role: "group", "aria-label": `Stance of row ${line.row}` },
        STANCES.map((label) => act(label, line.stance === label, [swatch(label), SIDE_WORDS[label]], "correct", { label })),
        line.is_overruled && act("undo", null, "Undo correction", "correct", { label: null })),
      h("div", { class: "row" }, quote("picked", "Quote it"), quote("excluded", "Never quote"))));
}

function filterFields(summary, filters) {
  const options = (entries, name, nameOf = (entry) => entry.name) => entries.map((entry) => [entry.filters[name], nameOf(entry)]);
  const short = (text) => (text.length > 70 ? `${text.slice(0, 69)}…` : text);
  const lists = {
    stance: ["Stance", STANCES.map((label) => [label, SIDE_WORDS[label]])],
    reason: ["Reason", summary.reasons ? [...options(summary.reasons, "reason", (one) => `${SIDE_WORDS[one.side]}: ${short(one.name)}`), ["none", "Matches no reason"]] : []],
    group: ["Group", Object.entries(summary.groups).flatMap(([column, own]) => options(own, "group", (one) => `${groupTitle(column)}: ${short(one.name)}`))],
    campaign: ["Form letter", summary.campaigns.length ? [["any", "Any form letter"], ...options(summary.campaigns, "campaign")] : []],
    reply: ["Needs a reply", summary.replies.length ? [["any", "Of any kind"], ...options(summary.replies, "reply", (one) => REPLY_WORDS[one.name])] : []],
    status: ["Status", options(summary.statuses, "status")],
    doubt: ["Model's doubt", [["any", "In doubt, worst first"]]],
    unusual: ["Unusual", summary.reasons ? [["any", "The reasons miss it"]] : []],
  };
  const selects = Object.entries(lists).map(([name, [title, own]]) => {
    // An address may name a value that the list leaves out, such as a small campaign.
    if (filters[name] && !own.some(([value]) => value === filters[name])) own.push([filters[name], filters[name]]);
    return own.length > 0 && h("label", {}, title, select({ name }, [["", "All"], ...own], filters[name]));
  });
  const dates = summary.periods.length > 0 && [["from", "From"], ["to", "To"]].map(([name, title]) =>
    h("label", {}, title, h("input", { type: "date", name, value: filters[name] ?? "" })));
  return [selects, dates];
}

export async function showRead(element, filters) {
  const summary = await ask("summary", { target: run.target });
  const [totals, list, pages] = [h("p", { id: "found", role: "status" }), h("div", {}), h("div", { class: "row" })];
  const download = h("a", { class: "button", download: "comments.csv" }, "Download as CSV");
  const search = h("input", { type: "search", name: "q", id: "search", maxlength: 500, value: filters.q ?? "", placeholder: 'Words, or a "whole phrase"' });
  let latest = 0;
  let typing;

  async function refresh() {
    const turn = ++latest;
    const asked = { ...filters, target: run.target };
    const found = await ask("comments", asked);
    if (turn !== latest) return;
    history.replaceState(null, "", `#read?${query(filters)}`);
    download.href = `comments.csv?${query(asked)}`;
    // A letter's copies may lie in several groups or days, so it has no count within one.
    const hasLetters = found.letters > 0 && !(filters.group || filters.from || filters.to);
    fill(totals, h("strong", {}, counted(found.rows, "row")), `: ${counted(found.submissions, "submission")}`, hasLetters && `, ${counted(found.letters, "letter")}`);
    fill(list, found.lines.length
      ? found.lines.map((line) => card(line, redraw))
      : h("p", { class: "card" }, "No comment fits. Try fewer words, or ", h("a", { href: "#read" }, "clear the filters"), "."));
    const [page, count] = [Number(filters.page) || 0, Math.ceil(found.rows / found.page_size)];
    const turnTo = (words, to) => h("button", { disabled: to < 0 || to >= count, onclick: async () => {
      await change({ ...filters, page: to });
      search.focus();
    } }, words);
    fill(pages, count > 1 && [turnTo("Previous", page - 1), h("span", {}, `Page ${number(page + 1)} of ${number(count)}`), turnTo("Next", page + 1)]);
  }

  // A corrected comment stays where it is, even if it no longer fits, so that a slip can be undone.
  async function redraw(line) {
    const place = document.activeElement.dataset.place;
    const { lines } = await ask("comments", { target: line.target, row: line.row });
    const fresh = card(lines[0], redraw);
    list.querySelector(`[data-row="${line.row}"]`)?.replaceWith(fresh);
    const buttons = [...fresh.querySelectorAll("button")];
    (buttons.find((button) => button.dataset.place === place) ?? buttons[0]).focus();
  }

  function change(next) {
    filters = next;
    return refresh().catch((error) => tell(error.message, true));
  }

  const submit = () => element.isConnected && change(Object.fromEntries(new FormData(form)));
  const isFiltered = Object.keys(filters).some((name) => !["q", "page"].includes(name));
  const form = h("form", {
    class: "card",
    onsubmit: (event) => event.preventDefault(),
    oninput: (event) => {
      clearTimeout(typing);
      typing = setTimeout(submit, event.target === search ? TYPING_PAUSE_MS : 0);
    },
  },
  h("label", {}, h("span", {}, "Search", h("kbd", {}, "/")), search),
  h("details", { open: isFiltered || innerWidth > 700 }, h("summary", {}, "Filters"), h("div", { class: "filters" }, filterFields(summary, filters))));
  await refresh();
  fill(element, form, h("div", { class: "row actions" }, totals, download),
    h("p", { class: "quiet" }, "Marked: ", h("mark", { class: "evidence" }, "the model's evidence"), ", ",
      h("mark", { class: "reason", "data-reasons": "1" }, "a reason"), " and ", h("mark", { class: "reply" }, "what needs a reply"), "."),
    list, pages);
  return {
    refresh,
    onKey: (event) => {
      if (event.key !== "/") return;
      event.preventDefault();
      search.focus();
    },
  };
}
