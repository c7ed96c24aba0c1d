"""Characters and monsters as numbers, and the files that hold them."""
