"""What only training needs: sampling, discovery, LDA and the quality of a version."""
