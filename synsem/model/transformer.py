"""A Hugging Face encoder that gives each word a vector, for the `accurate` preset."""

from types import ModuleType
from typing import Any

import torch
from torch import Tensor, nn

from synsem.errors import InputError
from synsem.model.inputs import Inputs

MOST_PIECES = 6  # of a word: the rest of a long URL adds nothing
WINDOW = 400  # pieces; a longer sentence is read in parts
LINE, PIECES_AT_ONCE = 64, 2048
NO_WORD = -1

Window = list[tuple[int, int]]  # pieces, each with the row of its word
_HAS_BFLOAT16 = any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))


def _transformers() -> ModuleType:
    try:
        import transformers
    except ImportError as error:
        raise InputError(
            "the accurate preset needs transformers: install synsem with its `accurate` extra"
        ) from error
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def fetch_pretrained(name: str) -> tuple[dict[str, Any], str, dict[str, Tensor]]:
    """The configuration, tokeniser and weights of an encoder on the hub or in a folder."""
    library = _transformers()
    try:
        encoder = library.AutoModel.from_pretrained(name, trust_remote_code=False, use_safetensors=True)
        tokeniser = library.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load the encoder: {str(error).splitlines()[0]}", name) from error
    configuration = {key: value for key, value in encoder.config.to_diff_dict().items() if key != "dtype"}
    return configuration, tokeniser.backend_tokenizer.to_str(), encoder.state_dict()


class Transformer(nn.Module):
    def __init__(self, configuration: dict[str, Any], tokeniser: str) -> None:
        super().__init__()
        library = _transformers()
        from tokenizers import Tokenizer

        self.encoder = library.AutoModel.from_config(
            library.AutoConfig.for_model(**configuration),
            trust_remote_code=False,
            attn_implementation="eager",
        )
        # The embeddings and the lowest layers learn little from a treebank, and cost much time to train.
        for name, parameter in self.encoder.named_parameters():
            layer = next((int(part) for part in name.split(".") if part.isdigit()), -1)
            parameter.requires_grad_(layer >= self.encoder.config.num_hidden_layers // 6)
        self.size: int = self.encoder.config.hidden_size
        self.window = min(WINDOW, self.encoder.config.max_position_embeddings - 4)
        # RoBERTa and its kin count positions from after the padding token.
        self.first_place = getattr(self.encoder.embeddings, "padding_idx", -1) + 1
        self.tokeniser = Tokenizer.from_str(tokeniser)
        self.tokeniser.no_padding()
        self.tokeniser.no_truncation()
        self.opening, *_, self.closing = self.tokeniser.encode("a").ids
        self.reduced_precision = True

    def forward(self, inputs: Inputs) -> Tensor:
        """The mean over each word's pieces. Root gets the token that closes the sentence."""
        packed, device = _pack(self._windows(inputs)), self.encoder.device
        totals, counts = torch.zeros(len(inputs.forms) + 1, self.size), torch.zeros(len(inputs.forms) + 1)
        reduced = self.reduced_precision and (device.type == "cuda" or _HAS_BFLOAT16)
        with torch.autocast(device.type, torch.bfloat16, enabled=reduced):
            for part in packed.split(PIECES_AT_ONCE // packed.shape[1]):
                pieces, rows, places, windows = part.to(device).unbind(2)
                same_window = (windows[:, :, None] == windows[:, None, :])[:, None]
                mask = torch.where(same_window, 0.0, -1e4)
                vectors = self.encoder(
                    input_ids=pieces, attention_mask=mask, position_ids=places + self.first_place
                )[0]
                rows = rows.flatten().cpu() % len(counts)
                totals = totals.index_add(0, rows, vectors.flatten(0, 1).float().cpu())
                counts += rows.bincount(minlength=len(counts))
        return (totals / counts.clamp(min=1)[:, None])[:-1]

    def _windows(self, inputs: Inputs) -> list[Window]:
        forms, windows = inputs.forms.tolist(), []
        pieces = {
            form: self.tokeniser.encode(" " + form[:100], add_special_tokens=False).ids for form in set(forms)
        }
        for start, end in zip(inputs.sentences.starts.tolist(), inputs.sentences.ends.tolist()):
            own = [
                (piece, row) for row in range(start, end - 1) for piece in pieces[forms[row]][:MOST_PIECES]
            ]
            for first in range(0, max(len(own), 1), self.window):
                windows.append(
                    [(self.opening, NO_WORD), *own[first : first + self.window], (self.closing, end - 1)]
                )
        return windows


def _pack(windows: list[Window]) -> Tensor:
    """Several windows to a line, since padding costs as much as text: lines x places x 4 numbers.

    The numbers are the piece, its word's row, its place in its window, and the window.
    """
    width = max(*map(len, windows), min(LINE, sum(map(len, windows))))
    lines: list[list[tuple[int, int, int, int]]] = []
    for number, window in enumerate(sorted(windows, key=len, reverse=True)):
        line = next((line for line in lines if len(line) + len(window) <= width), None)
        if line is None:
            lines.append(line := [])
        line += [(piece, row, place, number) for place, (piece, row) in enumerate(window)]
    return torch.tensor([line + [(0, NO_WORD, 0, -1)] * (width - len(line)) for line in lines])
