"""Writing decision records in the style of the project that keeps them."""
