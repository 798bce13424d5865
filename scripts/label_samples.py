"""Parse sample_data/english.txt with the bundled model, and write the parses to english.conllu beside it."""

from dataclasses import replace

from synsem import formats
from synsem.folders import APP_FOLDER
from synsem.parser import Parser

SAMPLES = APP_FOLDER / "sample_data"


def main() -> None:
    sentences = []
    for number, line in enumerate((SAMPLES / "english.txt").read_text(encoding="utf-8").splitlines(), 1):
        [sentence] = formats.read_string(line, "text")
        comments = (f"# sent_id = english-{number}", f"# text = {line}", "# annotation = model-labelled")
        sentences.append(replace(sentence, comments=comments))
    formats.write(Parser.load().parse(sentences), SAMPLES / "english.conllu", "conllu")


if __name__ == "__main__":
    main()
