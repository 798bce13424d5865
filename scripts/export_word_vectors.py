"""Write the whole-word input embeddings of a BERT model as a GloVe text file, for `synsem train --vectors`.

    python scripts/export_word_vectors.py bert-words.txt

Needs the `accurate` extra.
"""

import argparse
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("out", type=Path)
    options.add_argument("--model", default="google-bert/bert-base-uncased")
    options.add_argument("--size", type=int, default=384, help="principal components to keep")
    arguments = options.parse_args()

    numbers = AutoTokenizer.from_pretrained(arguments.model).get_vocab()
    words = sorted(
        (w for w in numbers if w.isascii() and not w.startswith(("##", "[")) and not w.isdigit()),
        key=numbers.get,
    )
    table = AutoModel.from_pretrained(arguments.model).get_input_embeddings().weight.detach()
    vectors = table[[numbers[word] for word in words]]
    vectors = torch.nn.functional.normalize(vectors - vectors.mean(0))
    directions = torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -arguments.size :]
    with arguments.out.open("w", encoding="utf-8") as out:
        for word, vector in zip(words, (vectors @ directions).tolist()):
            print(word, *(f"{value:.4f}" for value in vector), file=out)


if __name__ == "__main__":
    main()
