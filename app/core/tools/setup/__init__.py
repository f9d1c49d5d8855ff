"""`ktw setup`: telling a repository's agents about ktw."""
