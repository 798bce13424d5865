// The panels under the diagram: the selected word, and the sentence's pins.

const ORIGIN_NAMES = { imported: "imported", model: "model", person: "you" };

/** Between two Hebrew words, an arrow would seem to point from the dependent to the head. */
function leftToRight(text) {
  return text.replaceAll(" → ", "\u200e → \u200e");
}

function wordPanel(editor) {
  const { view, word } = editor;
  const rows = rowsOf(editor, word).filter((row) => !row.isHidden);
  const isLocked = view.lockedWords.includes(word);

  function rowView(row) {
    const side = row.isCell ? "" : ["head", "label"].includes(row.key) ? "syntax" : "role";
    const isEmpty = !row.value || (row.value === BLANK && row.key !== "forms");
    const origin = row.key !== "label" && row.fact?.origin;
    return h(
      `button.row.${side}`,
      {
        "data-row": row.key,
        "aria-current": `${row.key === editor.row}`,
        tabindex: -1,
        onclick: () => editor.edit(word, row.key),
      },
      h("span.name", {}, row.name),
      h(
        `bdi.value.${isEmpty ? "none" : ""}`,
        { title: row.value },
        isEmpty ? (row.value ? "none" : (row.empty ?? "none")) : row.value,
      ),
      row.detail && h("span.detail", { title: row.detail }, row.detail),
      origin && h(`span.origin.from-${origin}`, {}, ORIGIN_NAMES[origin]),
    );
  }

  return [
    h(
      "header",
      {},
      h("span.number", {}, `${word}`),
      h("bdi.title", {}, view.words[word - 1].forms),
      h("span.spacer"),
      commandButton(editor, "link", "splitWord", "Split"),
      commandButton(editor, "link", "joinWords", "Join next"),
      commandButton(editor, "link", "splitSentence", "New sentence here"),
      commandButton(editor, "link", "lockWord", isLocked ? "Unlock" : "Lock"),
    ),
    h(
      ".columns",
      {},
      h(".list", {}, rows.filter((row) => !row.isCell).map(rowView)),
      h(".list.cells", {}, rows.filter((row) => row.isCell).map(rowView)),
    ),
  ];
}

function pinPanel(editor) {
  const { pins, lockedLayers } = editor.view;
  const pinView = ({ pin, text }) =>
    h(
      `.pin.${pin[0] === "dependency" ? "syntax" : "role"}`,
      {},
      h("span", { title: text }, leftToRight(text)),
      h(
        "button",
        {
          title: "Release this pin",
          "aria-label": `Release ${text}`,
          onclick: () => editor.send({ kind: "unpin", pin }),
        },
        "×",
      ),
    );
  const instead = lockedLayers.length
    ? `Locked against the model: ${lockedLayers.join(" and ")}. You can still change anything.`
    : "Each correction is pinned here, and the model parses again around it.";
  return [
    h("header", {}, h("b", {}, "Pins"), pins.length > 0 && h("span.number", {}, `${pins.length}`)),
    h(".list", {}, pins.length ? pins.map(pinView) : h("p.hint", {}, instead)),
  ];
}

function brokenPanel({ error, text }) {
  return [
    h("p", {}, h("b", {}, "This sentence could not be read. "), error),
    h(
      "p.hint",
      {},
      "It is kept as it is when all sentences are exported. Mend it in the file, and import that into this corpus.",
    ),
    h("pre", {}, text),
  ];
}
