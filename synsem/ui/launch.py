"""What `synsem app` was told, handed to the server through its environment."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Self

VARIABLE = "SYNSEM_LAUNCH"


@dataclass(frozen=True)
class Launch:
    files: Sequence[str] = ()
    model: str | None = None
    workspace: str | None = None
    frames: str | None = None  # PropBank frame files
    guests_only: bool = False

    @classmethod
    def current(cls) -> Self:
        return cls(**json.loads(os.environ.get(VARIABLE, "{}")))

    def environment(self) -> dict[str, str]:
        return {VARIABLE: json.dumps(asdict(self))}
