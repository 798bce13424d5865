"""A Hugging Face encoder that gives each word a vector, for the `accurate` preset."""

from contextvars import ContextVar
from types import ModuleType
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from synsem.errors import InputError
from synsem.model.inputs import Inputs

MOST_PIECES = 6  # of a word: the rest of a long URL adds nothing
WINDOW = 400  # pieces; a longer sentence is read in parts
LINE, PIECES_AT_ONCE = 96, 2048
LAYOUTS = 4  # numbers of lines that are tried, for the least padding
MOST_LAYERS = 18  # the top layers of a deeper encoder serve its pretraining task, and not syntax
MASKED = 0.08  # the share of pieces hidden in training
NO_WORD = -1

Window = list[tuple[int, int]]  # pieces, each with the row of its word
Line = list[tuple[int, int, int, int]]
_HINTS: ContextVar[Tensor] = ContextVar("hints")  # not an attribute, since threads share the encoder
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
        settings = library.AutoConfig.from_pretrained(name, trust_remote_code=False)
        settings.num_hidden_layers = min(settings.num_hidden_layers, MOST_LAYERS)
        if getattr(settings, "layer_types", None):
            settings.layer_types = settings.layer_types[:MOST_LAYERS]
        encoder = library.AutoModel.from_pretrained(
            name, config=settings, trust_remote_code=False, use_safetensors=True, dtype=torch.float32
        )
        tokeniser = library.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load the encoder: {str(error).splitlines()[0]}", name) from error
    if not _reads_packed_lines(encoder):
        raise InputError(f"the encoder must be of the BERT or RoBERTa kind, not {settings.model_type}", name)
    configuration = {key: value for key, value in encoder.config.to_diff_dict().items() if key != "dtype"}
    configuration["mask_token_id"] = tokeniser.mask_token_id
    return configuration, tokeniser.backend_tokenizer.to_str(), encoder.state_dict()


def _reads_packed_lines(encoder: nn.Module) -> bool:
    """Whether it takes a place for each piece, and a mask for each pair of pieces."""
    pieces = torch.arange(3)[None]
    try:
        encoder(input_ids=pieces, attention_mask=torch.zeros(1, 1, 3, 3), position_ids=pieces)
    except RuntimeError, TypeError, ValueError:
        return False
    return hasattr(encoder, "embeddings")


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
        layers = next(part for part in self.encoder.modules() if isinstance(part, nn.ModuleList))
        self.encoder.requires_grad_(False)
        self.trained_layers = [layer.requires_grad_() for layer in layers[len(layers) // 3 :]]
        self.trained_layers[0].register_forward_pre_hook(_add_hints)
        self.mask_piece: int | None = configuration.get("mask_token_id")
        self.size: int = self.encoder.config.hidden_size
        self.window = min(WINDOW, self.encoder.config.max_position_embeddings - 4)
        # RoBERTa and its kin count positions from after the padding token.
        self.first_place = getattr(self.encoder.embeddings, "padding_idx", -1) + 1
        self.tokeniser = Tokenizer.from_str(tokeniser)
        self.tokeniser.no_padding()
        self.tokeniser.no_truncation()
        self.opening, *_, self.closing = self.tokeniser.encode("a").ids
        self.reduced_precision = True

    def forward(self, inputs: Inputs, hints: Tensor) -> Tensor:
        """The mean over each word's pieces. Root gets the token that closes the sentence.

        A word's row of `hints` is added to its pieces below the trained layers.
        """
        packed, device = _pack(self._windows(inputs)), self.encoder.device
        hints = functional.pad(hints, (0, 0, 0, 1)).to(device)  # the last row is NO_WORD's
        totals, counts = torch.zeros(len(inputs.forms) + 1, self.size), torch.zeros(len(inputs.forms) + 1)
        reduced = self.reduced_precision and (device.type == "cuda" or _HAS_BFLOAT16)
        with torch.autocast(device.type, torch.bfloat16, enabled=reduced):
            for part in packed.split(PIECES_AT_ONCE // packed.shape[1]):
                pieces, rows, places, windows = part.to(device).unbind(2)
                if self.training and self.mask_piece is not None:
                    hidden = (torch.rand(pieces.shape) < MASKED).to(device) & (places > 0)
                    pieces = pieces.masked_fill(hidden, self.mask_piece)
                _HINTS.set(hints[rows])
                same_window = (windows[:, :, None] == windows[:, None, :])[:, None]
                mask = torch.where(same_window, 0.0, -1e4)
                vectors = self.encoder(
                    input_ids=pieces, attention_mask=mask, position_ids=places + self.first_place
                )[0]
                rows = rows.flatten().cpu() % len(counts)
                totals = totals.index_add(0, rows, vectors.flatten(0, 1).float().cpu())
                counts += rows.bincount(minlength=len(counts))
        return (totals / counts.clamp(min=1)[:, None])[:-1]

    def weights_for_parsing(self, reduced_precision: bool) -> dict[int, nn.Parameter]:
        """By the id of the parameter that each stands for. They take half the memory of a plain copy.

        Those that are never trained are shared, and those that every product would round are rounded once.
        """
        ready = {id(weights): weights.detach() for weights in self.parameters() if not weights.requires_grad}
        if reduced_precision and _HAS_BFLOAT16:
            layers = (layer for layer in self.modules() if isinstance(layer, nn.Linear))
            ready |= {id(layer.weight): layer.weight.detach().bfloat16() for layer in layers}
        return {key: nn.Parameter(weights) for key, weights in ready.items()}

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


def _add_hints(layer: nn.Module, arguments: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    """Added to the embeddings instead, they would need gradients through the layers that are not trained."""
    return arguments[0] + _HINTS.get(), *arguments[1:]


def _pack(windows: list[Window]) -> Tensor:
    """Several windows to a line, since padding costs as much as text: lines x places x 4 numbers.

    The numbers are the piece, its word's row, its place in its window, and the window.
    """
    windows = sorted(windows, key=len, reverse=True)
    fewest = max(sum(map(len, windows)) // max(LINE, len(windows[0])), 1)
    layouts = (_deal(windows, count) for count in range(fewest, fewest + LAYOUTS))
    lines = min(layouts, key=lambda lines: len(lines) * max(map(len, lines)))
    width = max(map(len, lines))
    return torch.tensor([line + [(0, NO_WORD, 0, -1)] * (width - len(line)) for line in lines])


def _deal(windows: list[Window], count: int) -> list[Line]:
    """Each window goes on the line that is shortest so far."""
    lines: list[Line] = [[] for _ in range(count)]
    for number, window in enumerate(windows):
        min(lines, key=len).extend((piece, row, place, number) for place, (piece, row) in enumerate(window))
    return lines
