"""The default method: MiniLM and LDA in training, word weights and a small network in use."""
