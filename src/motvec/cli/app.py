"""The `motvec` command: its subcommands, and how a mistake ends."""

import atexit
import gc
import io
import sys
from importlib import import_module
from typing import Annotated

import typer

from motvec.cli.flags.groups import expand_groups
from motvec.cli.status import reporting, tell
from motvec.errors import MotvecError
from motvec.version import __version__

_COMMANDS = """
    build crawl corpus export train adapt distill evaluate flue benchmark serve
    similar analogy similarity map embed index search classify expand synonyms shift
    info convert shrink pack download
"""  # in the help's order; each is a module of `commands`
_INTERRUPTED = 130  # the status after Ctrl-C
_RESUMING = {
    "adapt",
    "benchmark",
    "build",
    "corpus",
    "crawl",
    "distill",
    "download",
    "flue",
    "train",
}

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,  # plain help, which is much sooner on the screen
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for name in _COMMANDS.split():
    command = getattr(import_module(f"motvec.cli.commands.{name}"), name)
    if isinstance(command, typer.Typer):
        app.add_typer(command, name=name)
    else:
        summary = str(command.__doc__).partition("\n")[0]  # Typer would cut a long one
        app.command(short_help=summary)(expand_groups(command))


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"motvec {__version__}")
        raise typer.Exit


@app.callback()
def _motvec(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """French text and web archives to word vectors that are trained, scored and ready to query.

    \b
    Start with:
      motvec similar fr fromage
      motvec build my-texts/ -o out
    """


def main(arguments: list[str] | None = None) -> None:
    # Spares the collector a last walk through Numba's objects, which takes 0.4 s.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with reporting():
            app(arguments, prog_name="motvec")
    except (MotvecError, OSError, MemoryError) as error:
        tell(f"Error: {_cause(error)}")
        sys.exit(1)
    except SystemExit as end:
        if end.code == _INTERRUPTED and _RESUMING.intersection((arguments or sys.argv[1:])[:1]):
            tell("Stopped. The same command goes on from what was saved.")
        raise


def _cause(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)
