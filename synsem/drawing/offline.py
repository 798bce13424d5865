"""A whole derivation as one HTML file, which steps with no server and no network."""

import json
from html import escape

from synsem.drawing import assets
from synsem.drawing.choices import choices_at, rounded
from synsem.drawing.frames import frames
from synsem.drawing.text import printable, shortened
from synsem.transitions import Trace

MOST_STEPS_SCORED = 1500  # a step's scores take a few kilobytes, so longer derivations go without
NOTEBOOK_HEIGHT = 560

PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; }}
body {{ margin: 12px 16px; }}
{style}.stepper .controls .phase {{ width: 140px; }} /* the app's narrow font is not at hand */
</style>
<body>
<noscript>This derivation needs JavaScript to step.</noscript>
<script>
{script}
const options = {{ tabs: ["Derivation"], height: "max(420px, 100vh - 60px)", largestScale: 2 }};
mountStepper(document.body, options).show({frames}, {step});
</script>
"""


def stepper_page(trace: Trace, step: int = 0) -> str:
    shown = frames(trace)
    if trace.scores is not None and len(trace.actions) <= MOST_STEPS_SCORED:
        shown["probabilities"] = [rounded((scores or {}).get(action)) for _, action, scores in trace.steps]
        shown["choices"] = {
            state.step: choices_at(state, scores=scores, offered=[action])
            for state, action, scores in trace.steps
        }
    return PAGE.format(
        title=escape(printable(shortened(" ".join(trace.sentence.forms), 80))),
        style=assets.stepper_style(),
        script=assets.stepper_script(),
        frames=json.dumps(shown, separators=(",", ":")).replace("<", r"\u003c"),  # a word may be </script>
        step=step,
    )


def stepper_frame(trace: Trace) -> str:
    """The page inside an `<iframe>`, which keeps a notebook's keys and styles apart from the stepper's."""
    return (
        f'<iframe title="Derivation" sandbox="allow-scripts" srcdoc="{escape(stepper_page(trace))}" '
        f'style="width:100%;height:{NOTEBOOK_HEIGHT}px;border:0"></iframe>'
    )
