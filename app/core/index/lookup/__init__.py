"""Reading entries, links and handoffs from the index by id, file or topic."""
