"""Who is looking at the page: the owner at this machine, or a guest who gets a scratch folder."""

import re
import secrets
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st

from synsem.folders import data_folder
from synsem.ui.launch import Launch

LOOPBACK = ("127.0.0.1", "localhost", "::1")
PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")
COOKIE = "synsem_guest"


@dataclass(frozen=True)
class Visitor:
    folder: Path  # everything this visitor stores goes under it; it may not exist yet
    launch: Launch  # the part of the command line that this visitor may use
    guest_id: str | None = None

    @property
    def is_owner(self) -> bool:
        return self.guest_id is None


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state.visitor = _identify()
    return st.session_state.visitor


def remember_guest() -> None:
    """Give a guest's browser the cookie that leads back to their folder after a reload."""
    if guest_id := visitor().guest_id:
        set_cookie(COOKIE, guest_id)


def browser_id(cookie: str) -> str:
    """The id that the browser's cookie holds, or a new one. It is safe as a folder's name."""
    known = re.fullmatch("[0-9a-f]{32}", str(st.context.cookies.get(cookie)))
    return known[0] if known else secrets.token_hex(16)


def set_cookie(name: str, value: str, seconds: int | None = None) -> None:
    """Without `seconds`, it lasts until the browser is closed."""
    cookie = f"{name}={value}; path=/; SameSite=Strict" + f"; max-age={seconds}" * bool(seconds)
    with st.container(key=f"unseen-{name}"):
        st.html(f"<script>document.cookie = '{cookie}'</script>", unsafe_allow_javascript=True)


def _identify() -> Visitor:
    launch = Launch.current()
    if _is_local() and not launch.guests_only:
        return Visitor(data_folder(), launch)
    guest_id = browser_id(COOKIE)
    # Naming files and a model for a server that is meant for others shares them. Nothing else does.
    is_shared = launch.guests_only or st.get_option("server.address") not in LOOPBACK
    shared = Launch(launch.files, launch.model, frames=launch.frames) if is_shared else Launch()
    return Visitor(Path(_scratch().name, guest_id), shared, guest_id)


def _is_local() -> bool:
    """A proxy also connects from this machine, and so does a page on a name that was rebound to it."""
    headers = st.context.headers
    addresses = [f"//{headers.get('Host', 'localhost')}", headers.get("Origin", "//localhost")]
    return (
        not isinstance(st.context.ip_address, str)  # Streamlit gives none for this machine
        and all(urlsplit(address).hostname in LOOPBACK for address in addresses)
        and not any(header in headers for header in PROXY_HEADERS)
    )


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    """Holds the guests' folders until the server stops."""
    return tempfile.TemporaryDirectory(prefix="synsem-guests-")
