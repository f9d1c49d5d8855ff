"""The source of notes: the sections of documents."""
