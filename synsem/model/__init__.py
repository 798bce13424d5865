"""The network: encoders, stack LSTMs and compositions, their training loss, and greedy decoding."""
