"""The command line. Each command imports what it needs, so that `advise` starts quickly."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from tasban.app.cli import advise, export, homework, play, publish, rolls
from tasban.text import InputError


class _Parser(argparse.ArgumentParser):
    """A parser that reports a mistake in one line, without the whole usage."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code. Bad input is one line on standard error, and 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A console that is not UTF-8 must not stop us.
            stream.reconfigure(errors="replace")
    parser = _Parser(prog="tasban", description="Probability, taught through dice games.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (publish, export, advise, homework, rolls, play):
        module.add_commands(commands.add_parser)
    arguments = parser.parse_args(argv)
    try:
        return int(arguments.run(arguments) or 0)
    except BrokenPipeError:  # As after `| head`. Python's last flush must not fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (InputError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}"
        print(f"tasban: {message}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
