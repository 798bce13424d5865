"""A Hugging Face encoder that gives each word a vector, for the `accurate` preset."""

from types import ModuleType
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from synsem.errors import InputError
from synsem.model.inputs import Inputs
from synsem.model.layers import PRODUCT_TYPE

MOST_PIECES = 6  # of a word: a long URL would otherwise pad a whole batch
WINDOW = 400  # pieces; a longer sentence is read in parts
PIECES_AT_ONCE = 2048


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
            library.AutoConfig.for_model(**configuration), trust_remote_code=False
        )
        self.encoder.get_input_embeddings().requires_grad_(False)  # a treebank would move too few of them
        self.size: int = self.encoder.config.hidden_size
        self.window = min(WINDOW, self.encoder.config.max_position_embeddings - 4)
        self.tokeniser = Tokenizer.from_str(tokeniser)
        self.tokeniser.no_padding()
        self.tokeniser.no_truncation()
        self.opening, *_, self.closing = self.tokeniser.encode("a").ids
        self.reduced_precision = True

    def forward(self, inputs: Inputs) -> Tensor:
        """The mean over each word's pieces. Root gets the token that closes the sentence."""
        windows = sorted(self._windows(inputs), key=len, reverse=True)
        device = self.encoder.device
        totals, counts = torch.zeros(len(inputs.forms) + 1, self.size), torch.zeros(len(inputs.forms) + 1)
        while windows:
            group_size = max(1, PIECES_AT_ONCE // len(windows[0]))
            group, windows = windows[:group_size], windows[group_size:]
            padding = (self.encoder.config.pad_token_id or 0, len(inputs.forms), False)
            table = np.array([window + [padding] * (len(group[0]) - len(window)) for window in group])
            pieces, rows, present = torch.from_numpy(table).unbind(2)
            reduced = self.reduced_precision and (device.type == "cuda" or torch.bfloat16 == PRODUCT_TYPE)
            with torch.autocast(device.type, torch.bfloat16, enabled=reduced):
                vectors = self.encoder(input_ids=pieces.to(device), attention_mask=present.to(device))[0]
            totals = totals.index_add(0, rows.flatten(), vectors.flatten(0, 1).float().cpu())
            counts += rows.flatten().bincount(minlength=len(counts))
        return (totals / counts.clamp(min=1)[:, None])[:-1]

    def _windows(self, inputs: Inputs) -> list[list[tuple[int, int, bool]]]:
        """Each piece with the row of its word; a row past the last is no word's."""
        forms, nobody = inputs.forms.tolist(), len(inputs.forms)
        pieces = {
            form: self.tokeniser.encode(" " + form[:100], add_special_tokens=False).ids for form in set(forms)
        }
        windows = []
        for start, end in zip(inputs.sentences.starts.tolist(), inputs.sentences.ends.tolist()):
            own = [
                (piece, row, True)
                for row in range(start, end - 1)
                for piece in pieces[forms[row]][:MOST_PIECES]
            ]
            for first in range(0, max(len(own), 1), self.window):
                part = own[first : first + self.window]
                windows.append([(self.opening, nobody, True), *part, (self.closing, end - 1, True)])
        return windows
