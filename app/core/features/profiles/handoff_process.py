"""The background process that writes a topic's handoff. It inherits the lock."""

import json
import sys

from .controller import ProfileController

if __name__ == "__main__":
    root, name = json.loads(sys.argv[1])
    ProfileController(root).handoffs.write_owed(name)
