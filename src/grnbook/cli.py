"""The ``grnbook`` command. Nothing heavy is imported until a command runs."""

import atexit
import contextlib
import gc
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import grnbook
from grnbook.errors import BuildError, DataUnavailable, InputError
from grnbook.methods import METHODS, spec_of
from grnbook.options import options_of

FILE = click.Path(path_type=Path)
COUNT = click.IntRange(min=0)


def flags_of(function: Callable[..., Any]) -> list[click.Parameter]:
    """Give each keyword option of a function a flag of the same name."""
    flags: list[click.Parameter] = []
    for name, option in options_of(function).items():
        flag = name.replace("_", "-")
        kind: Any = next((k for k in (bool, float, int, str) if k in option.kinds), FILE)
        default = "" if option.default is None else f" [default: {option.default}]"
        flags.append(
            click.Option(
                [f"--{flag}/--no-{flag}" if kind is bool else f"--{flag}"],
                type=click.Choice(option.choices) if option.choices and kind is FILE else kind,
                default=None,
                help=option.help.replace("``", "") + default,
            )
        )
    return flags


class Extended(click.Command):
    """A command that gains the flags of the method or simulator named in its arguments."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = [word for arg in args for word in arg.split("=", 1)]
        chosen = None
        if self.name == "simulate":
            name = next((word for word in words if word in grnbook.simulate.SIMULATORS), None)
            chosen = name and getattr(grnbook.simulate, name)
        for flag, name in zip(words, words[1:], strict=False):
            if flag in ("--method", "-m") and name in METHODS:
                chosen = spec_of(name).run
        ctx.meta["own_flags"] = flags_of(chosen) if chosen else []
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            cure = "Name the method or simulator that has it; --help then lists its options."
            raise click.UsageError(f"No such option: {error.option_name}. {cure}", ctx) from None

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*super().get_params(ctx), *ctx.meta.get("own_flags", [])]


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(grnbook.__version__)
def commands() -> None:
    """Infer gene regulatory networks from single-cell data, and build the book about them."""


@commands.command(cls=Extended)
@click.argument("data", metavar="INPUT", type=FILE)
@click.option("-o", "--output", type=FILE, required=True, help="Where to write the edges.")
@click.option("-m", "--method", type=click.Choice(METHODS), help="If omitted, one is chosen.")
@click.option("--time", metavar="COLUMN", help="Each cell's time.")
@click.option("--track", metavar="COLUMN", help="Identifies a cell followed over time.")
@click.option("--pseudotime", metavar="COLUMNS|FILE", help="One column for each trajectory.")
@click.option("--regulators", metavar="FILE|human|mouse", help="Candidate regulators.")
@click.option("--targets", metavar="FILE", help="Candidate targets.")
@click.option("--regulator-layer", metavar="LAYER", help="The layer to read regulators from.")
@click.option("--target-layer", metavar="LAYER", help="The layer to read targets from.")
@click.option("--forbidden", type=FILE, help="An edge table of pairs that cannot be edges.")
@click.option("--genes-in-rows/--cells-in-rows", default=None, help="Which way a table is.")
@click.option("--normalize", type=click.Choice(["auto", "none", "log", "depth"]), default="auto")
@click.option("--stability", type=COUNT, help="Refit on this many halves of the cells.")
@click.option("--permutations", type=COUNT, help="Refit on this many shuffles, for an FDR.")
@click.option("--seed", type=COUNT, help="Fixes everything random. [default: 0]")
@click.option("--n-jobs", type=int, help="Threads. [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler.")
@click.option("--checkpoint", type=FILE, help="Keep finished targets in this folder.")
@click.option("--quiet", is_flag=True, help="Print only warnings and errors.")
@click.option(
    "--format",
    type=click.Choice(["table", "beeline", "scenic", "graphml"]),
    help="By default the output's name decides.",
)
@click.option("--top", type=click.IntRange(min=1), help="Write only the strongest edges.")
@click.option("--plot", type=FILE, help="Also draw the strongest edges, as PNG, SVG or PDF.")
def infer(
    data: Path, output: Path, format: str | None, top: int | None, plot: Path | None, **options: Any
) -> None:
    """Infer a ranked network from INPUT: a table, h5ad, loom, or 10x output.

    To see a method's own options as well, give --method with --help.
    """
    from grnbook.files import atomic, check_writable

    inputs = [
        data,
        *(options[name] for name in ("regulators", "targets", "forbidden", "pseudotime")),
    ]
    check_writable(output, inputs)
    if plot:
        check_writable(plot, [*inputs, output])
        if plot.suffix not in (".png", ".svg", ".pdf"):
            raise InputError(f"The plot {plot} must end in .png, .svg or .pdf.")
    partial = Path(f"{output}.partial")
    net = grnbook.infer(data, **_given(options | {"checkpoint": options["checkpoint"] or partial}))
    net.write(output, format, top)
    for journal in partial.glob("*.sqlite*"):
        journal.unlink()
    with contextlib.suppress(OSError):
        partial.rmdir()
    if plot:
        with atomic(plot) as scratch:
            net.plot(min(top or 40, 40)).figure.savefig(scratch, dpi=160)  # type: ignore[union-attr]
    if not options["quiet"]:
        for gene, rules in net.rules.items():
            click.echo(f"{gene}: {'; '.join(dict.fromkeys(rules))}")
        click.echo(f"Wrote {output}, with its settings in {output}.json.")


@commands.command()
@click.argument("edges", type=FILE)
@click.argument("truth", type=FILE)
@click.option(
    "--protocol",
    type=click.Choice(["default", "wendy", "premrna", "beeline"]),
    default="default",
    help="The book's scoring, or a paper's own.",
)
@click.option("--signed", is_flag=True, help="Count an edge only if its sign is right.")
@click.option("--regulators", metavar="FILE", help="Score only these regulators.")
@click.option("--targets", metavar="FILE", help="Score only these targets.")
def score(edges: Path, truth: Path, **options: Any) -> None:
    """Score the edge table EDGES against the true edges in TRUTH."""
    for name, value in grnbook.score(edges, truth, **options).items():
        click.echo(f"{name:<24}{value:.{0 if str(name).startswith('n_') else 4}f}")


@commands.command(cls=Extended)
@click.argument("simulator", type=click.Choice(grnbook.simulate.SIMULATORS))
@click.option("-o", "--output", type=FILE, required=True, help="The cells: h5ad or a table.")
@click.option("--truth", type=FILE, help="Where to write the true edges.")
def simulate(simulator: str, output: Path, truth: Path | None, **options: Any) -> None:
    """Simulate cells from a known network.

    To see a simulator's options, such as --seed, give its name with --help.
    """
    from grnbook.files import check_writable
    from grnbook.writing import write_cells, write_table

    check_writable(output, options.values())
    if truth:
        check_writable(truth, [output, *options.values()])
    cells, edges = getattr(grnbook.simulate, simulator)(**_given(options))
    if output.suffix != ".h5ad" and len(cells.layers):
        raise InputError(f"A table cannot hold the layers of {simulator}. Write an .h5ad file.")
    write_cells(cells, output)
    if truth:
        write_table(edges, truth)
    click.echo(f"Wrote {cells.n_obs:,} cells × {cells.n_vars:,} genes to {output}.")


@commands.command()
@click.argument("chapters", nargs=-1)
@click.option(
    "--profile",
    type=click.Choice(["quick", "paper"]),
    default="quick",
    help="quick rechecks the stored results; paper recomputes them all.",
)
@click.option("--out", type=FILE, default="_build", help="The site is written to OUT/html.")
@click.option("--n-jobs", type=int, help="Cores to use. [default: all]")
@click.option("--scheduler", metavar="ADDRESS", help="Run the paper profile's sweeps on Dask.")
def build(**options: Any) -> None:
    """Execute the chapters that changed, or only CHAPTERS, and render the book."""
    from grnbook.building.site import build_book

    click.echo(f"The book is at {build_book(**options)}")


@commands.command()
@click.argument("folder", type=FILE)
@click.option("--student", is_flag=True, help="Leave out the solutions.")
def notebooks(folder: Path, student: bool) -> None:
    """Write the chapters to FOLDER as Jupyter notebooks. Existing files are left alone."""
    from grnbook.building.export import write_notebooks

    written, kept = write_notebooks(folder, student)
    click.echo(f"Wrote {len(written)} notebooks to {folder}.")
    for path in kept:
        click.echo(f"Left {path} as it was; move it away to get a new copy.")


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def main() -> None:
    """Run a command, turning errors that the user can mend into one message."""
    # Collecting garbage among the imports' objects, and again at exit, took a fifth of a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    warnings.formatwarning = lambda message, *_: f"Warning: {message}\n"
    try:
        commands(prog_name="grnbook")
    except (InputError, DataUnavailable, BuildError, OSError) as error:
        sys.exit(f"Error: {error}")
