// What a key means can depend on the answer to the last request: `l` after `h` labels the new arc. Such a key
// is held, with those after it, and pressed again on the new picture. So a slow server changes no result.

const FIELD_KEYS = ["Backspace", "Delete", "Enter", "Escape", "Home", "End"];

function openTypeAhead(editor, outbox, onChange) {
  const held = []; // {press, news}
  let released = null; // the one that is being pressed again

  function mustWait(command) {
    if (held.length && !released) return true;
    const isSelected = (word) => word === editor.word && !["left", "right"].includes(command);
    return outbox.waiting.some(
      ({ changesOnly: words }) => !words || (command === "accept" && words.length) || words.some(isSelected),
    );
  }

  function hold(press) {
    if (released) held.unshift(released);
    else held.push({ press, news: editor.news });
    onChange();
  }

  return {
    held,

    /** Whether what is being carried out was asked for before the model's or the queue's last news was shown. */
    isBlind: () => Boolean(released) && released.news !== editor.news,

    /** Run a command now, or when the picture that it is meant for has come. */
    inTurn(command, run) {
      if (mustWait(command)) hold(() => this.inTurn(command, run));
      else run();
    },

    /** Returns whether the key was taken. */
    holds(event, command) {
      const { key, ctrlKey, metaKey, shiftKey } = event;
      const isTyping = !ctrlKey && !metaKey && (key.length === 1 || FIELD_KEYS.includes(key));
      if (!(command || isTyping) || !mustWait(command)) return false;
      // A key that is kept down would run on long after it is let go.
      if (!event.repeat) hold(() => pressAgain(editor.element, { key, ctrlKey, metaKey, shiftKey }));
      return true;
    },

    release() {
      while (held.length) {
        const left = held.length;
        (released = held.shift()).press();
        released = null;
        if (held.length === left) break;
      }
      onChange();
    },
  };
}

/** The browser does not type a key that a script presses, so that is done here too. */
function pressAgain(element, keys) {
  const target = element.getRootNode().activeElement ?? element;
  const event = new KeyboardEvent("keydown", { ...keys, bubbles: true, composed: true, cancelable: true });
  if (!target.dispatchEvent(event) || !target.matches("input") || keys.ctrlKey || keys.metaKey) return;
  const { selectionStart: start, selectionEnd: end, value } = target;
  const [before, after] = start === end ? [Math.max(start - 1, 0), end + 1] : [start, end];
  const caret = { ArrowLeft: before, ArrowRight: after, Home: 0, End: value.length }[keys.key];
  const typed = { Backspace: ["", before, end], Delete: ["", start, after] }[keys.key];
  if (caret !== undefined) target.setSelectionRange(caret, caret);
  else if (typed || keys.key.length === 1) {
    target.setRangeText(...(typed ?? [keys.key, start, end]), "end");
    target.dispatchEvent(new Event("input"));
  }
}

/** The only words whose rows a request changes, or nothing if it may change what any key does. */
function changesOnly(request, { facts }) {
  if (["poll", "queue"].includes(request.kind) || request.forChoices) return [];
  if (request.kind === "cell") return [request.word];
  if (request.kind !== "pin") return undefined;
  const [kind, head, dependent, label, present] = request.pin;
  const isThere = facts?.some((it) => it.kind === kind && it.head === head && it.dependent === dependent);
  if (isThere && label && present) return kind === "role" ? [head, dependent] : [dependent];
}
