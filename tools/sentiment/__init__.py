"""The recipe for the word list, word vectors and sentiment network that the package ships."""
