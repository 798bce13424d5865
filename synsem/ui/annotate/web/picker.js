// A small list with completion, which opens beside whatever is being edited.

const MOST_OFFERED = 60;

/**
 * Returns {open, close, isOpen}. `open` takes:
 *   title, anchor (a DOMRect), onPick(value)
 *   items: [{value, text, detail, chance, current}], best first
 *   free: what is typed may be picked too; initial: the field's text
 *   remove: [text, onRemove]
 */
function mountPicker(parent) {
  let box = null;

  function close() {
    const closing = box;
    box = null;
    if (!closing) return;
    parent.focus({ preventScroll: true });
    closing.remove();
  }

  function open({ title, anchor, items = [], free, initial = "", remove, onPick }) {
    close();
    const input = h("input", { value: initial, "aria-label": title, spellcheck: "false", dir: "auto" });
    input.placeholder = !items.length ? "" : free ? "Filter, or type a new one" : "Type a word or its number";
    const list = h(".options", { role: "listbox", "aria-label": title });
    let [matches, chosen] = [[], 0];

    const finish = (act) => () => {
      close();
      act();
    };
    const pick = (item) => finish(() => onPick(item.value))();
    const option = (item, index) =>
      h(
        `.option.${item.current ? "current" : ""}`,
        { role: "option", "aria-selected": `${index === chosen}`, onclick: () => pick(item) },
        h("bdi", {}, item.text ?? item.value),
        h("span.detail", { title: item.detail }, item.detail),
        item.chance != null && h("span.chance", {}, percent(item.chance)),
      );

    function choose(index) {
      chosen = (index + matches.length) % matches.length || 0;
      fill(list, items.length ? matches.map(option) : []);
      list.children[chosen]?.scrollIntoView({ block: "nearest" });
    }

    input.oninput = () => {
      const typed = input.value.trim();
      matches = matching(items, typed).slice(0, MOST_OFFERED);
      const isNew = free && (typed || !items.length) && !matches.some((item) => item.value === typed);
      if (isNew) matches.push({ value: typed, detail: "new" });
      choose(0);
    };
    input.onkeydown = (event) => {
      event.stopPropagation(); // Streamlit cannot tell that a field in a shadow root has the focus
      const act = {
        Enter: () => matches[chosen] && pick(matches[chosen]),
        Escape: close,
        ArrowDown: () => choose(chosen + 1),
        ArrowUp: () => choose(chosen - 1),
        Delete: remove && !input.value && finish(remove[1]),
      }[event.key];
      if (!act || event.isComposing) return;
      event.preventDefault();
      act();
    };

    const removal = remove && h("button.link.remove", { onclick: finish(remove[1]) }, remove[0]);
    const isWide = !items.length || items.some((item) => item.detail?.length > 20);
    box = h(`.picker.${isWide ? "wide" : ""}`, { role: "dialog", "aria-label": title });
    fill(box, h("header", {}, h("b", {}, leftToRight(title)), removal), input, list);
    box.onmousedown = (event) => event.target === input || event.preventDefault(); // the field keeps the focus
    input.onblur = () => document.hasFocus() && box?.contains(input) && close();
    parent.append(box);
    input.oninput();
    placeUnder(box, anchor, parent);
    input.focus({ preventScroll: true });
    input.select();
  }

  return { open, close, isOpen: () => Boolean(box) };
}

/** Exact matches first, then those that begin with the text, then those that hold it anywhere. */
function matching(items, typed) {
  const wanted = typed.toLowerCase();
  const rank = (item) => {
    const text = `${item.text ?? item.value}`.toLowerCase();
    const tests = [
      `${item.value}` === typed,
      text === wanted,
      text.startsWith(wanted),
      text.includes(wanted),
    ];
    return [...tests, Boolean(item.detail?.toLowerCase().includes(wanted))].indexOf(true);
  };
  return typed ? items.filter((item) => rank(item) >= 0).sort((a, b) => rank(a) - rank(b)) : [...items];
}

function placeUnder(box, at, parent) {
  const outer = parent.getBoundingClientRect();
  const within = (value, most) => `${Math.max(0, Math.min(value, most))}px`;
  box.style.left = within(
    at.left - outer.left + (at.width - box.offsetWidth) / 2,
    outer.width - box.offsetWidth,
  );
  box.style.top = within(at.bottom - outer.top + 8, outer.height - box.offsetHeight);
}
