"""Pretrained word vectors from a word2vec or GloVe text file."""

from pathlib import Path

import numpy as np
import torch

from synsem.errors import InputError

MOST_VECTORS = 200_000  # such files list the commonest words first, and the model stores what it keeps


def read_vectors(path: Path) -> tuple[list[str], torch.Tensor]:
    """The words and their vectors, centred and scaled. Row 0 is for unknown words."""
    vectors: dict[str, np.ndarray] = {}
    size = number = 0
    try:
        with path.open(encoding="utf-8-sig", newline="\n") as lines:
            for line in lines:
                number += 1
                cells = line.rstrip("\r\n\t ").replace("\t", " ").split(" ")
                is_header = not vectors and len(cells) == 2 and all(map(str.isdigit, cells))
                if is_header or cells == [""]:
                    continue
                size = size or len(cells) - 1
                vectors.setdefault(" ".join(cells[:-size]), _vector(cells, size))  # a word may hold spaces
                if len(vectors) == MOST_VECTORS:
                    break
    except OSError as error:
        raise InputError(error.strerror or str(error), str(path)) from error
    except UnicodeDecodeError as error:
        raise InputError(
            "not UTF-8 text; save binary word2vec vectors in the text format", str(path)
        ) from error
    except ValueError as error:
        raise InputError(f"expected a word and {size or 'some'} numbers", str(path), number) from error
    if not vectors:
        raise InputError("the file holds no vectors", str(path))
    table = torch.from_numpy(np.stack([np.zeros(size, np.float32), *vectors.values()]))
    table[1:] -= table[1:].mean(0)
    return ["", *vectors], table * (0.5 / table.std().clamp(min=1e-6))


def _vector(cells: list[str], size: int) -> np.ndarray:
    vector = np.array(cells[-size:], np.float32)
    if not 0 < size < len(cells) or not np.isfinite(vector).all():
        raise ValueError
    return vector
