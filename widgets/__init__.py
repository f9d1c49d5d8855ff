"""Textual widgets that know nothing of ktw: lists, readers, dialogs and charts."""
