"""Where synsem finds its own files and keeps the user's."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent

# app.py, pages/, sample_data/ and .streamlit/: beside the package in a checkout, inside it in a wheel.
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent


def data_folder() -> Path:
    """The user's data folder, which may not exist yet. SYNSEM_DATA moves it."""
    return Path(os.environ.get("SYNSEM_DATA") or platformdirs.user_data_dir("synsem", appauthor=False))
