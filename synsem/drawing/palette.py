"""The colours of every picture. As in the paper's Figure 5, syntax is green; roles are violet."""

LIGHT = {
    "paper": "#ffffff",
    "panel": "#f5f6f9",
    "line": "#dde1e9",
    "ink": "#1c2230",
    "muted": "#626b7e",
    "accent": "#2f5bd3",
    "syntax": "#0a7565",
    "syntax-tint": "#dff3ee",
    "role": "#6d3fcb",
    "role-tint": "#eee8fc",
    "notice": "#a85a00",
    "notice-tint": "#fdf0d5",
    "wrong": "#c72c3b",
    "wrong-tint": "#fde8ea",
}

DARK = {
    "paper": "#12151c",
    "panel": "#1b1f2a",
    "line": "#303747",
    "ink": "#e7eaf1",
    "muted": "#98a1b5",
    "accent": "#82a5ff",
    "syntax": "#4fd1b5",
    "syntax-tint": "#143631",
    "role": "#b79cff",
    "role-tint": "#2c2450",
    "notice": "#f4b655",
    "notice-tint": "#3b2d12",
    "wrong": "#ff8590",
    "wrong-tint": "#421c22",
}


def css_variables(selector: str) -> str:
    """A rule that defines `--syntax` and the rest, following the page's `color-scheme`."""
    variables = "".join(f"--{name}:light-dark({LIGHT[name]},{DARK[name]});" for name in LIGHT)
    return f"{selector}{{{variables}}}\n"
