"""A joint syntactic-semantic transition parser with stack LSTMs."""
