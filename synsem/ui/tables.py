"""Downloading a table."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from synsem.formats.spreadsheet import csv_text
from synsem.ui.downloading import download_button

if TYPE_CHECKING:
    from pandas import DataFrame


def csv_button(
    table: DataFrame | Callable[[], DataFrame], name: str, *, label: str = "CSV", **options: Any
) -> None:
    """A button that downloads `name`.csv, without the index. Nothing is computed until it is pressed."""
    download_button(
        label,
        lambda: csv_bytes(table() if callable(table) else table),
        f"{name}.csv",
        **{"key": f"csv-{name}", "icon": ":material/download:", **options},
    )


def csv_bytes(table: DataFrame) -> bytes:
    cells = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    return csv_text([table.columns, *cells]).encode("utf-8-sig")  # without the mark, Excel garbles UTF-8
