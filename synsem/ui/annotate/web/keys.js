// Every command, with its keys. The buttons, the keyboard and the help all come from this one table.

const onRow = (key) => (editor) => editor.edit(editor.word, key);
const onWord = (kind) => (editor) => editor.send({ kind, word: editor.word });
const onSentence = (kind) => (editor) => editor.send({ kind });

function ask(editor, title, initial, onPick, more = {}) {
  const anchor = editor.element
    .querySelector(more.anchor ?? ".canvas .word.selected")
    .getBoundingClientRect();
  editor.picker.open({ ...more, title, anchor, initial, free: !more.items, onPick });
}

const COMMAND_GROUPS = {
  Move: {
    left: [["ArrowLeft"], "Word to the left", (editor) => editor.moveWord(-1)],
    right: [["ArrowRight"], "Word to the right", (editor) => editor.moveWord(1)],
    up: [["ArrowUp"], "Row above, in the word's panel", (editor) => editor.moveRow(-1)],
    down: [["ArrowDown"], "Row below", (editor) => editor.moveRow(1)],
    edit: [["Enter"], "Change that row", (editor) => editor.edit(editor.word, editor.row)],
    remove: [
      ["Delete", "Backspace"],
      "Remove that arc, label or predicate",
      (editor) => editor.currentRow()?.remove?.(),
    ],
    next: [["n"], "Next sentence", (editor) => editor.post({ kind: "next" })],
    previous: [["b"], "Previous sentence", (editor) => editor.post({ kind: "previous" })],
    goTo: [["#"], "Go to a sentence by number", goTo],
    search: [["/"], "Search the queue", (editor) => editor.queue.focusSearch()],
    switchView: [
      ["g"],
      "Arcs or actions",
      (editor) => editor.post({ kind: "view", actions: !editor.view.showsActions, step: 0 }),
    ],
  },
  Arcs: {
    draw: [[" "], "Start an arc here, or end it here", drawArc],
    switchLayer: [
      ["v"],
      "Draw syntax or roles",
      (editor) => editor.setLayer(editor.view.layers.find((it) => it !== editor.layer)),
    ],
    head: [["h"], "Choose the word's head", onRow("head")],
    root: [["0"], "Make it the root", (editor) => editor.addArc("syntax", 0, editor.word)],
    label: [["l"], "Choose its label", onRow("label")],
    predicate: [["p"], "Make it a predicate, or not", switchPredicate],
    sense: [["s"], "Choose its sense", onRow("sense")],
    role: [["r"], "Give it an argument", onRow("add role")],
    lockWord: [["k"], "Lock the word against the model", onWord("lock")],
    lockLayer: [["K"], "Lock the layer", (editor) => editor.send({ kind: "lock", layer: editor.layer })],
    unpin: [["o"], "Release a pin", releasePin],
  },
  Words: {
    tag: [["t"], "Choose the tag", (editor) => editor.edit(editor.word, editor.tagColumn())],
    lemma: [["e"], "Edit the lemma", onRow("lemmas")],
    splitWord: [["x"], "Split the word", splitWord],
    joinWords: [["j"], "Join it to the next word", onWord("join words")],
    splitSentence: [["X"], "Start a new sentence here", onWord("split sentence")],
    joinSentences: [["J"], "Join the next sentence to this", onSentence("join sentences")],
  },
  Sentence: {
    accept: [["a"], "Accept, and go on", accept],
    flag: [["f"], "Flag with a note", flag],
    undo: [["u", "Ctrl+z"], "Undo", onSentence("undo")],
    redo: [["U", "Ctrl+Z", "Ctrl+y"], "Redo", onSentence("redo")],
    switchDecoding: [
      ["m"],
      "Re-decode after each edit, or not",
      (editor) => editor.post({ kind: "settings", redecodes: !editor.view.redecodes }),
    ],
    parseAgain: [["M"], "Parse again under the pins", onSentence("parse again")],
    clear: [["Z"], "Clear the parse", onSentence("clear")],
    help: [["?"], "Keys and commands", (editor) => editor.showHelp(true)],
  },
};
const COMMANDS = Object.assign({}, ...Object.values(COMMAND_GROUPS));
const WITHOUT_A_SENTENCE = ["next", "previous", "goTo", "search", "switchView", "switchDecoding", "help"];
const WITHOUT_A_WORD = [...WITHOUT_A_SENTENCE, ...Object.keys(COMMAND_GROUPS.Sentence), "lockLayer"];
const KEY_NAMES = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  " ": "Space",
  Delete: "Del",
};

function goTo(editor) {
  const go = (typed) => /^\d{1,9}$/.test(typed) && editor.post({ kind: "go", number: Number(typed) });
  ask(editor, "Go to sentence", `${editor.view.number}`, go, { anchor: ".position" });
}

function drawArc(editor) {
  if (editor.from === null) editor.startArc(editor.word, editor.layer);
  else editor.finishArc(editor.word);
}

function switchPredicate(editor) {
  const { view, word } = editor;
  const isPredicate = view.facts.some((fact) => fact.kind === "sense" && fact.head === word);
  if (!isPredicate && !view.redecodes) return editor.edit(word, "sense");
  editor.send({ kind: "pin", pin: ["sense", word, word, ANY_LABEL, !isPredicate] });
}

function splitWord(editor) {
  const { view, word } = editor;
  const split = (value) => editor.send({ kind: "split word", word, value }, view);
  ask(editor, "Put a space where the word is to be split", view.words[word - 1].forms, split);
}

function releasePin(editor) {
  const { view } = editor;
  const items = view.pins.map(({ pin, text }) => ({ value: pin, text }));
  if (items.length)
    ask(editor, "Release a pin", "", (pin) => editor.send({ kind: "unpin", pin }, view), { items });
}

/** Only what was on the screen becomes gold, so a double click does not accept the next sentence too. */
function accept(editor) {
  editor.typeAhead.inTurn("accept", () => {
    if (!editor.typeAhead.isBlind()) editor.send({ kind: "accept" });
    else editor.say("notice", "Not accepted: this was not on the screen yet. Look at it, and accept it then.");
  });
}

function flag(editor) {
  const { view } = editor;
  const remove = view.status === "flagged" && [
    "Remove the flag",
    () => editor.send({ kind: "unflag" }, view),
  ];
  const anchor = '[data-command="flag"]';
  ask(editor, "Flag, with a note", view.note, (value) => editor.send({ kind: "flag", value }, view), {
    anchor,
    remove,
  });
}

function isAvailable({ view }, name) {
  return view.broken ? WITHOUT_A_SENTENCE.includes(name) : !view.frames || WITHOUT_A_WORD.includes(name);
}

function runCommand(editor, name) {
  if (isAvailable(editor, name)) COMMANDS[name][2](editor);
}

function commandButton(editor, style, name, content, attributes = {}) {
  const [[key], text] = COMMANDS[name];
  const onclick = () => runCommand(editor, name);
  const label = style === "icon" && text;
  return h(
    `button.${style}`,
    { title: `${text} (${key})`, "aria-label": label, "data-command": name, onclick, ...attributes },
    content,
  );
}

function handleKey(editor, event) {
  if (!editor.view || event.altKey || isForAnotherWidget(event)) return;
  const key = (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + event.key;
  if ([" ", "Enter"].includes(key) && event.composedPath()[0].matches("button, a, summary")) return;
  const name = Object.keys(COMMANDS).find((name) => COMMANDS[name][0].includes(key));
  const isHeld = editor.typeAhead.holds(event, name);
  if (!isHeld && key === "Escape") editor.dismiss();
  if (!isHeld && !(name && isAvailable(editor, name))) return;
  event.preventDefault();
  event.stopPropagation(); // R is also Streamlit's key
  if (!editor.element.matches(":focus-within")) editor.element.focus({ preventScroll: true });
  if (!isHeld && (!event.repeat || name in COMMAND_GROUPS.Move)) runCommand(editor, name);
}

function helpView(editor) {
  const entry = ([name, [[key], text]]) =>
    h(
      "button.row",
      { onclick: () => (editor.showHelp(false), runCommand(editor, name)) },
      h("kbd", {}, KEY_NAMES[key] ?? key.replace(/^[A-Z]$/, (letter) => `⇧ ${letter.toLowerCase()}`)),
      text,
    );
  const group = ([title, commands]) =>
    h("section", {}, h("b", {}, title), Object.entries(commands).map(entry));
  const onkeydown = (event) => {
    event.stopPropagation();
    if (["Escape", "?"].includes(event.key)) editor.showHelp(false);
  };
  const card = h(
    ".card",
    {},
    h(
      "header",
      {},
      h("b", {}, "Keys and commands"),
      h("span.spacer"),
      h("button.link", { onclick: () => editor.showHelp(false) }, "Close (Esc)"),
    ),
    h(".groups", {}, Object.entries(COMMAND_GROUPS).map(group)),
    h(
      "p.hint",
      {},
      "With the mouse: drag or click from a head to its dependent. Drag from a sense to draw a role. Click a label, tag or sense to change it.",
    ),
  );
  const onclick = (event) => card.contains(event.target) || editor.showHelp(false);
  return h(
    ".help",
    { role: "dialog", "aria-label": "Keys and commands", tabindex: -1, onkeydown, onclick },
    card,
  );
}
