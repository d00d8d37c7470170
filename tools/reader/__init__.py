"""The recipe for the reader's networks. It needs PyTorch, which the product does not."""
