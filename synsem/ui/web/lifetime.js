// Put before the script of every component (see components.py).

/** A clean-up to return to Streamlit, which also calls it when two updates come close together. */
function onceRemoved(parentElement, cleanUp) {
  return () => parentElement.isConnected || cleanUp();
}
