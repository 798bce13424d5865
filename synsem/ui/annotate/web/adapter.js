// Ties the editor to Streamlit.

/** A button that is drawn again between press and release gets no click, so `show` waits for the release. */
function afterAnyPress(element, show, signal) {
  let [isPressed, latest] = [false, null];

  function flush() {
    const data = latest;
    [isPressed, latest] = [false, null];
    if (data && !signal.aborted) show(data);
  }

  element.onpointerdown = ({ button, target }) => {
    isPressed = !button && Boolean(target.closest("button, .word, .arc"));
  };
  for (const name of ["pointerup", "pointercancel", "contextmenu", "blur"])
    addEventListener(name, () => isPressed && setTimeout(flush), { signal });
  return (data) => {
    latest = data;
    if (!isPressed) flush();
  };
}

// Streamlit calls this again whenever the data or the theme changes. After a restart of the server it loads
// the script anew too, so the editor is kept on its element: a second one would make every edit twice.
export default function (component) {
  const { parentElement } = component;
  const link = (parentElement.synsemLink ??= {});
  link.component = component;
  link.editor ??= mountEditor(parentElement, (request) => link.component.setStateValue("request", request));
  link.editor.show(JSON.parse(component.data[0]));
  return () => {
    // Streamlit also cleans up after a call that newer data has overtaken, with a picker perhaps half typed.
    if (parentElement.isConnected) return;
    link.editor?.destroy();
    link.editor = null;
  };
}
