import pytest
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.media_file_storage import MediaFileStorageError
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from synsem.ui import downloading
from synsem.ui.downloading import PatientFiles


def store(kind):
    """With a button whose page has begun to rerun."""
    files = kind(MemoryMediaFileStorage("/media"))
    button = files.add_deferred(lambda: "text", "text/plain", "1.2")
    files.clear_session_refs()
    return files, button


def others_finish_runs(files):
    for _ in range(3):
        files.remove_orphaned_files()


def test_streamlit_by_itself_drops_a_button_that_is_still_on_the_screen():
    """When this fails, Streamlit has mended it, and PatientFiles may go."""
    files, button = store(MediaFileManager)
    others_finish_runs(files)
    with pytest.raises(MediaFileStorageError, match="not found"):
        files.execute_deferred(button)


def test_a_button_and_its_file_last_for_the_grace_and_no_longer(monkeypatch):
    files, button = store(PatientFiles)
    others_finish_runs(files)
    made = files.execute_deferred(button).rpartition("/")[2]
    others_finish_runs(files)
    assert files.read_file(made).content == b"text"

    monkeypatch.setattr(downloading, "GRACE_S", -1)
    others_finish_runs(files)
    assert files.read_file(made) is None
    with pytest.raises(MediaFileStorageError, match="not found"):
        files.execute_deferred(button)
