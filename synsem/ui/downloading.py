"""Download buttons whose file is made on the click, and which a rerun cannot make miss.

Streamlit gives such a button a new random id on every run, and lets go of the old one as the run starts.
Whenever any visitor's run ends, it deletes the ids and the made files that nobody holds. So the button on
the screen is dead until its replacement arrives, and a made file can go before the browser has fetched it.
"""

import time
from collections.abc import Callable, Collection, Hashable, Mapping
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.media_file_manager import MediaFileManager, MediaFileMetadata

GRACE_S = 120  # for which a button or a file that nobody holds still works


def download_button(label: str, make: Callable[[], str | bytes], file_name: str, **options: Any) -> None:
    """`make` runs on the click, in a thread of its own, so it cannot use `st`. `options` are Streamlit's."""
    if runtime.exists() and type(files := runtime.get_instance().media_file_mgr) is MediaFileManager:
        files.__class__ = PatientFiles  # Streamlit has no setting for this
    st.download_button(label, make, file_name, "application/octet-stream", on_click="ignore", **options)


class PatientFiles(MediaFileManager):
    """Streamlit's store of downloads, deleting only what has been unused for a while."""

    _unused_files: Mapping[MediaFileMetadata, float] = {}  # by their record, which is new when one is remade
    _unused_buttons: Mapping[str, float] = {}

    def _get_inactive_file_ids(self) -> set[str]:
        unused = {self._file_metadata[file]: file for file in super()._get_inactive_file_ids()}
        self._unused_files, expired = _aged(unused, self._unused_files)
        return {unused[record] for record in expired}

    def _remove_orphaned_deferred_callables(self) -> None:
        held = {each for page in self._files_by_session_and_coord.values() for each in page.values()}
        self._unused_buttons, expired = _aged(self._deferred_callables.keys() - held, self._unused_buttons)
        for button in expired:
            self._drop_deferred_id(button)


def _aged[Key: Hashable](
    unused: Collection[Key], before: Mapping[Key, float]
) -> tuple[dict[Key, float], list[Key]]:
    """Since when each has been unused, and those whose grace is over."""
    now = time.monotonic()
    since = {key: before.get(key, now) for key in unused}
    return since, [key for key, then in since.items() if now - then > GRACE_S]
