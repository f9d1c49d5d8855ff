"""What all parts of the workbench use: keys, places, styled text, background work, toasts."""
