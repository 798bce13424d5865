// Moving the selection, and drawing an arc. `select(word, row)` shows a new selection.

function selectionMethods(editor, canvas, select) {
  return {
    currentRow: () => rowsOf(editor, editor.word).find((row) => row.key === editor.row),

    /** The tag that the diagram shows. */
    tagColumn() {
      const { words } = editor.view;
      const isFilled = (column) => words.some((word) => word[column] !== BLANK);
      return "upos" in words[0] && (isFilled("upos") || !isFilled("xpos")) ? "upos" : "xpos";
    },

    edit(word, key) {
      select(word, key);
      const row = rowsOf(editor, word).find((each) => each.key === key);
      row?.open(canvas.anchor(key !== "sense" && row.fact, word));
    },

    moveWord(by) {
      const word = editor.word + (canvas.isRightToLeft() ? -by : by);
      select(Math.max(1, Math.min(word, editor.view.words.length)));
      canvas.reveal(editor.word);
    },

    moveRow(by) {
      const keys = rowsOf(editor, editor.word)
        .filter((row) => !row.isHidden)
        .map((row) => row.key);
      select(editor.word, keys.at((keys.indexOf(editor.row) + by) % keys.length));
    },

    setLayer(layer) {
      if (editor.view.layers.includes(layer)) select(editor.word, layer === "syntax" ? "head" : "sense");
    },

    startArc(word, layer) {
      editor.setLayer(word ? layer : "syntax");
      editor.from = word;
      select(word || editor.word);
    },

    finishArc(word) {
      const { from, layer } = editor;
      editor.cancelArc();
      // The root is never a dependent, so an arc between it and a word can only go one way.
      if (word === from) return;
      if (word) editor.addArc(layer, from, word);
      else editor.addArc("syntax", 0, from);
    },

    cancelArc() {
      if (editor.from === null) return;
      editor.from = null;
      select(editor.word);
    },

    /** The model labels a new arc. Without it, the person is asked. */
    addArc(layer, head, dependent) {
      const { view } = editor;
      const hasLabeller = view.redecodes && (view.hasModel || view.loading);
      if (layer === "syntax") {
        editor.send({ kind: "pin", pin: ["dependency", head, dependent, ANY_LABEL, true] });
        select(dependent, "label");
        editor.afterEdit = () =>
          editor.word === dependent &&
          editor.currentRow()?.value === BLANK &&
          editor.edit(dependent, "label");
      } else if (head && hasLabeller) {
        editor.send({ kind: "pin", pin: ["role", head, dependent, ANY_LABEL, true] });
        select(head, `role ${head} ${dependent}`);
      } else if (head) {
        editor.newRole = { kind: "role", head, dependent, label: ANY_LABEL };
        editor.edit(head, `role ${head} ${dependent}`);
      }
    },
  };
}
