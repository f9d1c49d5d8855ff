"""`ktw doctor`: checks of the machine, the user's config and the project."""
