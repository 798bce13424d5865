"""Reports on a corpus: what the oracle cannot derive, and what a parser gets wrong."""
