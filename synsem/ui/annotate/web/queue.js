// The queue: progress, filter, search, order, and the sentences around the current one.

const SEARCH_DELAY_MS = 200;

function statusClass(status) {
  return `is-${status.replace(" ", "-")}`;
}

function mountQueue(parent, editor) {
  const search = h("input", {
    type: "search",
    placeholder: "Search text, id or note",
    "aria-label": "Search the queue",
  });
  const show = h("select", { "aria-label": "Show" });
  const order = h(
    "select",
    { "aria-label": "Order" },
    h("option", {}, "In order"),
    h("option", {}, "Least sure first"),
  );
  const list = h(".list.sentences");
  const progress = h("footer");
  parent.append(
    h("section.panel.queue", { "aria-label": "Queue" }, h("header", {}, search, show, order), list, progress),
  );
  let typing, shownRows, usesPointer;

  function change() {
    clearTimeout(typing);
    editor.post({
      kind: "queue",
      show: show.value,
      search: search.value,
      leastSure: order.selectedIndex === 1,
    });
  }

  search.oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(change, SEARCH_DELAY_MS);
  };
  show.onchange = order.onchange = () => {
    change();
    if (usesPointer) editor.element.focus({ preventScroll: true }); // or `a` would choose Accepted
  };
  for (const field of [search, show, order]) {
    field.onpointerdown = () => (usesPointer = true);
    field.onkeydown = (event) => {
      usesPointer = false;
      event.stopPropagation(); // Streamlit cannot tell that a field in a shadow root has the focus
      if (event.key === "Enter" && field === search) {
        change();
        editor.post({ kind: "first" });
      }
      if (event.key === "Escape" || (event.key === "Enter" && field === search))
        editor.element.focus({ preventScroll: true });
    };
  }

  const rowView = ({ number, status, text, note, confidence, isScored }, view) =>
    h(
      "button.row",
      {
        "aria-current": `${number === view.number}`,
        title: note || text,
        tabindex: -1,
        onclick: () => editor.post({ kind: "go", number }),
      },
      h(`span.dot.${statusClass(status)}`, { title: status }),
      h("span.number", {}, `${number}`),
      h("bdi.value", {}, text),
      view.queue.leastSure &&
        isScored &&
        h("span.number", { title: "The model's least sure action" }, percent(confidence)),
    );

  function progressView({ progress: counts, unscored }) {
    const total = Object.values(counts).reduce((sum, count) => sum + count);
    const stretch = (status) =>
      counts[status] > 0 &&
      h(`i.${statusClass(status)}`, {
        style: `flex:${counts[status]}`,
        title: `${counts[status]} ${status}`,
      });
    const others = ["in progress", "flagged", "broken"].filter((status) => counts[status]);
    const parts = [
      `${counts.accepted.toLocaleString("en")} of ${total.toLocaleString("en")} accepted`,
      ...(unscored
        ? [`${unscored.toLocaleString("en")} to score`]
        : others.map((status) => `${counts[status]} ${status}`)),
    ];
    return [
      h(".meter", {}, ["accepted", "in progress", "flagged", "broken", "new"].map(stretch)),
      h("span", {}, parts.join(" · ")),
    ];
  }

  return {
    focusSearch: () => search.focus(),

    show(view, isSettled) {
      const { queue } = view;
      const capitalised = (name) => name[0].toUpperCase() + name.slice(1);
      if (!show.options.length)
        fill(
          show,
          queue.filters.map((name) => h("option", { value: name }, capitalised(name))),
        );
      if (isSettled) {
        if (!search.matches(":focus")) search.value = queue.search;
        [show.value, order.selectedIndex] = [queue.show, Number(queue.leastSure)];
      }
      fill(progress, progressView(queue));
      const rows = JSON.stringify([view.number, queue.leastSure, queue.rows]);
      if (rows === shownRows) return;
      shownRows = rows;
      fill(
        list,
        queue.rows.length
          ? queue.rows.map((row) => rowView(row, view))
          : h("p.hint", {}, "No sentence matches."),
      );
      const current = list.querySelector('[aria-current="true"]');
      list.scrollTop = current ? current.offsetTop - list.offsetTop - current.offsetHeight : 0;
    },
  };
}
