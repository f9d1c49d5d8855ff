"""`ktw completion`"""

import argcomplete

from . import output
from .arguments import Parser

_PROGRAMS = ("ktw", "ktw-tui")
_SETUP = """\
bash, in ~/.bashrc:                   eval "$(ktw completion bash)"
zsh, in ~/.zshrc after compinit:      eval "$(ktw completion zsh)"
fish, in ~/.config/fish/config.fish:  ktw completion fish | source"""


def run(arguments: list[str]) -> int:
    parser = Parser("completion", "Print the script that completes ktw and ktw-tui.", _SETUP)
    parser.add_argument("shell", choices=("bash", "zsh", "fish"))
    options = parser.parse_args(arguments)
    script = argcomplete.shellcode(_PROGRAMS, shell=options.shell)
    if options.json:
        output.document({"shell": options.shell, "script": script})
    else:
        print(script)
    return 0
