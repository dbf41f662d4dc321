"""What a chapter puts on its page, in the book and in Jupyter alike."""

import base64
import html
import inspect
import io
import os
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, TypeVar

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.core.getipython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure

from grnbook import plots, reachability

Loaded = TypeVar("Loaded")
DPI, SCREEN_DPI = 160, 96

plt.rcParams.update(plots.STYLE)


@dataclass(frozen=True)
class Claim:
    """A paper's claim beside our result. ``holds`` is None where it cannot be tested."""

    item: str
    statement: str
    published: str
    ours: str
    holds: bool | None
    why: str = ""

    @property
    def verdict(self) -> str:
        if self.holds is None:
            return "not testable"
        return "reproduced" if self.holds else "differs"


def building() -> bool:
    return "GRNBOOK_BUILDING" in os.environ


def _display(bundle: dict[str, str], **metadata: Any) -> None:
    """Show rich output in a notebook, and its plain text when a chapter runs as a script."""
    if get_ipython():
        display(bundle, raw=True, metadata=metadata)
    else:
        print(bundle["text/plain"])


def glue(**values: Any) -> None:
    """Make values available to the prose as ``{glue:text}`name:format```."""
    values = {k: v.item() if isinstance(v, np.generic) else v for k, v in values.items()}
    if not building():
        for name, value in values.items():
            print(f"{name} = {value:.4g}" if isinstance(value, float) else f"{name} = {value}")
        return
    import myst_nb

    for name, value in values.items():
        myst_nb.glue(name, value, display=False)


def _render(figure: Figure) -> tuple[str, int]:
    """Close a figure, and return its PNG in base 64 and its width on screen."""
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=DPI, bbox_inches="tight", facecolor="white")
    width = round(int.from_bytes(png.getvalue()[16:20]) * SCREEN_DPI / DPI)
    plt.close(figure)
    if folder := os.environ.get("GRNBOOK_FIGURES"):
        os.makedirs(folder, exist_ok=True)
        with open(f"{folder}/{len(os.listdir(folder)) + 1:02}.png", "wb") as file:
            file.write(png.getvalue())
    return base64.b64encode(png.getvalue()).decode(), width


def _caption(text: str) -> None:
    if not building():  # the site takes it from the figure's metadata
        _display({"text/markdown": text, "text/plain": text})


def show(figure: Figure, caption: str, alt: str) -> None:
    """Show a figure with its caption, and its description for readers who cannot see it."""
    png, width = _render(figure)
    _display(
        {"image/png": png, "text/plain": alt},
        **{"image/png": {"width": width}, "figure": {"caption": caption, "alt": alt}},
    )
    _caption(caption)


def table(frame: pd.DataFrame, caption: str, digits: int = 2) -> None:
    """Show a table under its caption."""
    frame = pd.DataFrame(frame)
    options: dict[str, Any] = {
        "index": not isinstance(frame.index, pd.RangeIndex),
        "float_format": lambda value: f"{value:,.{digits}f}",
        "na_rep": "–",
    }
    with pd.option_context("display.max_colwidth", None):
        body = frame.to_html(border=0, **options)
    markup = f'<p class="table-caption">{html.escape(caption)}</p><div class="wide">{body}</div>'
    _display({"text/html": markup, "text/plain": f"{caption}\n{frame.to_string(**options)}"})


def claims(paper: str, entries: Sequence[Claim]) -> None:
    """Show verdicts on a paper's claims, and record them for the claims ledger."""
    for claim in entries:
        if not claim.holds and not claim.why:
            raise ValueError(f"Say why {claim.item} differs, or what is missing to test it.")
    records = [
        {key: str(value) for key, value in asdict(claim).items() if key != "holds"}
        | {"paper": paper, "verdict": claim.verdict}
        for claim in entries
    ]
    lines = ("{item}: {verdict}. {statement} Ours: {ours}".format(**r) for r in records)
    _display({"text/html": claims_html(records), "text/plain": "\n".join(lines)}, claims=records)


def claims_html(records: Sequence[dict[str, str]]) -> str:
    """Lay out claims as a list; a record's ``link`` leads to the cell that made it."""
    blocks = []
    for record in records:
        text = {key: html.escape(value) for key, value in record.items()}
        item = f'<a href="{text["link"]}">{text["item"]}</a>' if "link" in text else text["item"]
        rows = {"Published": text["published"], "Ours": text["ours"], "Note": text["why"]}
        facts = "".join(f"<dt>{name}</dt><dd>{fact}</dd>" for name, fact in rows.items() if fact)
        blocks.append(
            f'<div class="claim {text["verdict"].replace(" ", "-")}"><p><span class="verdict">'
            f"{text['verdict']}</span> <b>{item}.</b> {text['statement']}</p><dl>{facts}</dl></div>"
        )
    return "\n".join(blocks)


def optional(load: Callable[[], Loaded]) -> Loaded | None:
    """Load third-party data, or give None and a note on the page if it cannot be reached."""
    with reachability.tolerated("The cells that draw directly from these data are skipped."):
        return load()
    return None


def explore(draw: Callable[..., Figure], caption: str, alt: str, **controls: Any) -> None:
    """Show ``draw`` with a slider or menu for each control; in the site, as a still."""
    if building() or "JPY_PARENT_PID" not in os.environ:
        show(draw(), f"{caption} In Jupyter this figure has controls.", alt)
        return
    import ipywidgets

    parameters = inspect.signature(draw).parameters
    widgets = {
        name: ipywidgets.interactive.widget_from_abbrev(control, parameters[name].default)
        for name, control in controls.items()
    }
    # Not interact: its Output widget now and then stalls papermill and nbconvert for ever.
    picture = ipywidgets.HTML()

    def redraw(_: object = None) -> None:
        png, width = _render(draw(**{name: widget.value for name, widget in widgets.items()}))
        picture.value = (
            f'<img src="data:image/png;base64,{png}" width="{width}" alt="{html.escape(alt)}">'
        )

    redraw()
    for name, widget in widgets.items():
        widget.description, widget.style.description_width = name, "7rem"
        widget.layout.width, widget.continuous_update = "24rem", False
        widget.observe(redraw, "value")
    display(ipywidgets.VBox([*widgets.values(), picture]))
    _caption(caption)


def check(passes: Callable[[], Any]) -> None:
    """Check an exercise. A wrong answer tells the student so, and fails the book's build."""
    try:
        problem = None if np.all(passes()) else "the result differs from the expected one"
    except Exception as error:  # an unfinished answer can fail in any way
        problem = f"{type(error).__name__}: {error}"
    if problem and building():
        raise AssertionError(f"The solution fails its check: {problem}")
    passed = "The folded solution passes this check." if building() else "Correct."
    print(f"Not yet: {problem}" if problem else passed)
