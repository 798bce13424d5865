// S, M and B, top first, each item with what has been composed into it.

const STACK_TITLES = { S: "syntactic stack", M: "semantic stack", B: "buffer" };
const STACK_SIDES = { S: "syntax", M: "role", B: "front" };
const DEEPEST_SHOWN = 16;
const MOST_CHIPS = 8;

/** The items of a stack from its top cell down, at most `limit` of them. */
function stackItems(frames, cell, limit) {
  const items = [];
  for (; frames.cells[cell] && items.length < limit; cell = frames.cells[cell][1])
    items.push(frames.cells[cell][0]);
  return items;
}

function stackDepth(frames, cell) {
  return frames.cells[cell]?.[2] ?? 0;
}

/** What an item has taken in, newest first. */
function compositions(frames, item) {
  const parts = [];
  for (let record = frames.items[item]; record.length > 1 && parts.length < MOST_CHIPS;) {
    const [, head, action, label, dependent] = record;
    parts.push({ action, label, dependent: dependent === null ? null : frames.words[dependent] });
    record = frames.items[head];
  }
  return parts;
}

function itemView(frames, item, { isNew, isPicked, onclick }) {
  const word = frames.items[item][0];
  const parts = compositions(frames, item);
  const named = ({ label, dependent }) => (dependent === null ? label : `${label}: ${dependent}`);
  const chips = parts.map(({ action, label, dependent }) =>
    h(
      `span.chip.${sideOf(action)}`,
      { "data-action": action },
      h("bdi", {}, label),
      parts.length < 3 && dependent !== null && h("bdi.dependent", {}, dependent),
    ),
  );
  return h(
    `${onclick ? "button" : ""}.item.${isNew ? "new" : ""}.${isPicked ? "picked" : ""}`,
    { "data-word": word, title: [frames.words[word], ...parts.map(named)].join("\n"), onclick },
    h(`bdi.form.${word === 0 ? "root" : ""}`, {}, frames.words[word]),
    h("span.chips", {}, chips),
  );
}

/** onItem(number) makes the items buttons; `picked` is the number of the chosen one. */
function stackViews(frames, step, onItem, picked) {
  const { tops, phase } = frames.steps[step];
  return frames.stacks.map((name, index) => {
    const items = stackItems(frames, tops[index], DEEPEST_SHOWN);
    const before = stackItems(frames, frames.steps[Math.max(step - 1, 0)].tops[index], DEEPEST_SHOWN + 1);
    const hidden = stackDepth(frames, tops[index]) - items.length;
    const inPlay = name === "B" || name === { syntactic: "S", semantic: "M" }[phase];
    const views = items.map((item) =>
      itemView(frames, item, {
        isNew: !before.includes(item),
        isPicked: item === picked,
        onclick: onItem && (() => onItem(item)),
      }),
    );
    return h(
      `section.stack.${STACK_SIDES[name]}.${inPlay ? "in-play" : ""}`,
      { "data-stack": name, "aria-label": STACK_TITLES[name] },
      h(
        "header",
        {},
        h("b.letter", {}, name),
        STACK_TITLES[name],
        h("span.aside", {}, name === "B" ? "front first" : "top first"),
      ),
      h(
        ".rows",
        {},
        views,
        !items.length && h(".empty", {}, "empty"),
        hidden > 0 && h(".empty", {}, `${hidden} more`),
      ),
    );
  });
}
