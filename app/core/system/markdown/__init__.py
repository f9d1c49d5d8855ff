"""Reading Markdown. This is the only package that imports the parser, markdown-it."""
