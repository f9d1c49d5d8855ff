"""The forms and dialogs that write records."""
