// Joins mountDiagram to Streamlit.

export default function ({ data: [data], parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector(".synsem");
  holder.diagram?.destroy();
  holder.replaceChildren();
  holder.diagram = mountDiagram(holder, {
    onArc: data.arcsClick && ((arc) => setTriggerValue("arc", arc)),
    largestScale: data.largestScale,
  });
  holder.diagram.box.style.maxHeight = data.maxHeight;
  holder.diagram.show(data.svg);
  return holder.diagram.destroy;
}
