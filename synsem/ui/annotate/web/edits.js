// The things that can be done to a word, as rows: the inspector lists them, and keys and clicks open them.

const ANY_LABEL = "";
const BLANK = "_";
const CELLS = { forms: "Form", lemmas: "Lemma", upos: "UPOS", xpos: "XPOS", feats: "Features" };

/** The labels that this annotator has picked in this browser, so that a new one need be typed only once. */
function pickedLabels({ corpus, annotator }, kind, another) {
  const key = JSON.stringify(["synsem-labels", corpus, annotator, kind]);
  const labels = JSON.parse(localStorage.getItem(key) ?? "[]");
  if (another && !labels.includes(another)) localStorage.setItem(key, JSON.stringify([...labels, another]));
  return labels;
}

/** Each row has a key, a name and a value, and may have a fact, a detail, `open(anchor)` and `remove()`. */
function rowsOf(editor, word) {
  const { view } = editor;
  const nameOf = (other) => (other ? view.words[other - 1].forms : "root");
  const quoted = (other) => `“${nameOf(other)}”`;
  const find = (kind, dependent) =>
    view.facts.find((fact) => fact.kind === kind && fact.dependent === dependent);
  const pin = (kind, head, dependent, label, present = true) =>
    editor.send({ kind: "pin", pin: [kind, head, dependent, label, present] }, view);
  const removal = (fact) => fact && (() => pin(fact.kind, fact.head, fact.dependent, ANY_LABEL, false));
  const rolesetOf = (predicate) => view.rolesets[find("sense", predicate)?.label];

  function pickWord(title, anchor, candidates, current, onPick) {
    const item = (other) => ({
      value: other,
      text: nameOf(other),
      detail: `${other}`,
      current: other === current,
    });
    const distance = (other) => (other && Math.abs(other - word)) || view.words.length;
    editor.picker.open({
      title,
      anchor,
      items: candidates.sort((a, b) => distance(a) - distance(b)).map(item),
      onPick,
    });
  }

  function pickLabel(title, anchor, fact, known, explain, removeText) {
    const likely = new Map(fact.likely ?? []);
    const values = new Set(
      [...likely.keys(), fact.label, ...known].filter((value) => value && value !== BLANK),
    );
    const item = (value) => ({
      value,
      chance: likely.get(value),
      detail: explain?.(value),
      current: value === fact.label,
    });
    editor.picker.open({
      title,
      anchor,
      items: [...values].map(item),
      free: true,
      remove: fact.origin && [removeText, removal(fact)],
      onPick(label) {
        if (!label) return;
        pin(fact.kind, fact.head, fact.dependent, label);
        if (fact.kind !== "sense") pickedLabels(view, fact.kind, label);
      },
    });
  }

  function roleRow(fact) {
    const roleset = rolesetOf(fact.head);
    const explain = (label) =>
      roleset?.roles[label.toUpperCase().match(/^(?:[CR]-)?A(?:RG)?(\d|M-\w+)$/)?.[1]];
    const all = [...view.inventory.roles, ...pickedLabels(view, "role")];
    const numbered = view.inventory.roles.length
      ? []
      : Object.keys(roleset?.roles ?? {}).map((role) => `ARG${role}`);
    const isOwn = (label) => explain(label) && !/^[CR]-/.test(label);
    const known = [...all.filter(isOwn).sort(), ...numbered, ...all];
    const title = `${quoted(fact.head)} → ${quoted(fact.dependent)}`;
    return {
      key: `role ${fact.head} ${fact.dependent}`,
      name: fact.label,
      value: fact.head === word ? nameOf(fact.dependent) : `of ${nameOf(fact.head)}`,
      detail: explain(fact.label),
      fact,
      open: (anchor) => pickLabel(title, anchor, fact, known, explain, "Remove"),
      remove: removal(fact),
    };
  }

  function syntaxRows() {
    const fact = find("dependency", word);
    const heads = [...view.words.keys(), view.words.length].filter((other) => other !== word);
    const known = [...view.inventory.labels, ...pickedLabels(view, "dependency")];
    const openHead = (anchor) =>
      pickWord(`Head of ${quoted(word)}`, anchor, heads, fact?.head, (head) =>
        editor.addArc("syntax", head, word),
      );
    const openLabel = (anchor) =>
      pickLabel(`${quoted(fact.head)} → ${quoted(word)}`, anchor, fact, known, null, "Remove");
    return [
      {
        key: "head",
        name: "Head",
        value: fact && nameOf(fact.head),
        fact,
        open: openHead,
        remove: removal(fact),
      },
      {
        key: "label",
        name: "Label",
        value: fact?.label,
        fact,
        open: fact ? openLabel : openHead,
        remove: fact && (() => pin(fact.kind, fact.head, word, fact.label, false)),
      },
    ];
  }

  function semanticRows() {
    const fact = find("sense", word);
    const sense = fact ?? { kind: "sense", head: word, dependent: word };
    const explain = (value) => view.rolesets[value]?.meaning;
    const roles = view.facts.filter(
      (role) => role.kind === "role" && [role.head, role.dependent].includes(word),
    );
    const everyone = view.words.map((_, index) => index + 1);
    const isPending =
      editor.newRole?.head === word &&
      !roles.some((role) => role.head === word && role.dependent === editor.newRole.dependent);
    return [
      {
        key: "sense",
        name: "Sense",
        value: fact?.label,
        empty: "no predicate",
        detail: explain(fact?.label),
        fact,
        open: (anchor) =>
          pickLabel(
            `Sense of ${quoted(word)}`,
            anchor,
            sense,
            view.words[word - 1].senses,
            explain,
            "No predicate",
          ),
        remove: removal(fact),
      },
      ...roles.sort((a, b) => (b.head === word) - (a.head === word)).map(roleRow),
      ...(isPending ? [{ ...roleRow(editor.newRole), isHidden: true }] : []),
      {
        key: "add role",
        name: "Role",
        empty: "add an argument…",
        open: (anchor) =>
          pickWord(`Argument of ${quoted(word)}`, anchor, everyone, null, (other) =>
            editor.addArc("roles", word, other),
          ),
      },
    ];
  }

  function cellRow([column, name]) {
    const value = view.words[word - 1][column];
    const set = (typed) => editor.send({ kind: "cell", word, column, value: typed }, view);
    const isText = !["upos", "xpos"].includes(column);
    const known = isText
      ? []
      : new Set([...view.inventory[column], ...view.words.map((other) => other[column])]);
    const items = [...known]
      .filter((cell) => cell !== BLANK)
      .map((cell) => ({ value: cell, current: cell === value }));
    const initial = isText && value !== BLANK ? value : "";
    const open = (anchor) =>
      editor.picker.open({
        title: `${name} of ${quoted(word)}`,
        anchor,
        items,
        initial,
        free: true,
        onPick: set,
      });
    return { key: column, name, value, isCell: true, open, remove: column !== "forms" && (() => set(BLANK)) };
  }

  return [
    ...(view.layers.includes("syntax") ? syntaxRows() : []),
    ...(view.layers.includes("roles") ? semanticRows() : []),
    ...Object.entries(CELLS)
      .filter(([column]) => column in view.words[word - 1])
      .map(cellRow),
  ];
}
