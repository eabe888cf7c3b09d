"""Gather the commands, and turn errors into messages and exit statuses.

A command imports what brings in NumPy, Pillow or PyTorch only when it runs, so that `--help` is quick.
"""

import io
import sys
import warnings
from typing import Annotated

import typer

import deixis
from deixis.cli import (
    audit,
    check,
    describe,
    export,
    generate,
    ground,
    looking,
    perception,
    report,
    resolve,
    talk,
    train_synthesizer,
)
from deixis.cli.terminal import tell
from deixis.errors import DeixisError, InputWarning

app = typer.Typer(
    help="Which one? The shortest description that fits one object in a scene and no other.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(describe.describe)
app.command()(ground.ground)
app.command()(talk.talk)
app.command()(resolve.resolve)
app.command()(check.check)
app.command()(audit.audit)
app.command()(export.export)
app.command()(report.report)
app.command()(report.draw)
app.command()(generate.generate)
app.command()(looking.look)
app.command()(perception.perceive)
app.command()(perception.calibrate)
app.command()(perception.render)
train = typer.Typer(help="Train one of the networks.", no_args_is_help=True, rich_markup_mode=None)
train.command()(train_synthesizer.synthesizer)
train.command()(perception.detector)
app.add_typer(train, name="train")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"deixis {deixis.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


_command = typer.main.get_command(app)  # once, for a program that calls `main` many times


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    with warnings.catch_warnings():
        warnings.simplefilter("always", InputWarning)
        warnings.showwarning = lambda message, *_, **__: tell(f"warning: {message}")
        try:
            _command(arguments, prog_name="deixis")
        except DeixisError as error:
            tell(f"error: {error}")
            sys.exit(2)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            tell(f"error: {place}{(error.strerror or str(error)).lower()}")
            sys.exit(2)
