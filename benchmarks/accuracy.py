"""Score models on a gold file, with everything given and with less.

python benchmarks/accuracy.py GOLD [MODEL...] [--given predicates words] [--precision float32]
"""

import argparse

import synsem


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("gold")
    options.add_argument("models", nargs="*", default=[None])
    options.add_argument("--given", nargs="+", default=["predicates", "words"])
    options.add_argument("--precision")
    arguments = options.parse_args()

    gold = synsem.read(arguments.gold)
    print("model\tgiven\tLAS\tsemantic F1\tmacro F1\tUPOS\tlemmas\tpredicate F1")
    for model in arguments.models:
        parser = synsem.Parser.load(model, arguments.precision)
        for given in arguments.given:
            s = synsem.evaluate(gold, parser.parse(gold, given))
            figures = s.las, s.semantic_f1, s.macro_f1, s.upos, s.lemmas, s.predicate_f1
            print(
                model or "bundled", given, *(f"{figure or 0:.2f}" for figure in figures), sep="\t", flush=True
            )


if __name__ == "__main__":
    main()
