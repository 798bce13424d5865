"""Sizes past which input is refused. Each is far above real use."""

MAX_WORDS = 5_000  # in one sentence
MAX_SENTENCE_LINES = 2 * MAX_WORDS  # with comments, ranges and empty nodes
MAX_LINE = 5_000_000  # characters; plain text may have a whole book on one line
MAX_UPLOAD = 200 * 2**20  # bytes

TOO_MANY_WORDS = f"the sentence is longer than the limit of {MAX_WORDS:,} words"
