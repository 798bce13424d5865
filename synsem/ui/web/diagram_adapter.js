// Joins mountDiagram to Streamlit.

export default function ({ data: [data], parentElement }) {
  const holder = parentElement.querySelector(".synsem");
  holder.diagram?.destroy();
  holder.replaceChildren();
  holder.diagram = mountDiagram(holder, { largestScale: data.largestScale });
  holder.diagram.box.style.maxHeight = data.maxHeight;
  const highlighted = holder.diagram.show(data.svg).querySelector(".word.highlight");
  if (highlighted) requestAnimationFrame(() => holder.diagram.reveal(highlighted));
  return onceRemoved(parentElement, holder.diagram.destroy);
}
