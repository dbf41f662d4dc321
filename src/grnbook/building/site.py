"""``grnbook build``: jupytext, then papermill, then Jupyter Book."""

import copy
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import joblib
import nbformat
import yaml
from nbformat import NotebookNode

from grnbook.building import generated
from grnbook.building.chapters import Chapter, execute, outputs, read_chapters, save, unreachable
from grnbook.building.export import glued, plain_notebook
from grnbook.datasets.registry import entries, fetch
from grnbook.errors import BuildError, DataUnavailable, InputError, some
from grnbook.files import INSTALLED, ROOT, library_digest
from grnbook.parallel import workers


def build_book(
    chapters: Sequence[str] = (),
    profile: str = "quick",
    out: Path = Path("_build"),
    n_jobs: int | None = None,
    scheduler: str | None = None,
    root: Path = ROOT,
) -> Path:
    """Execute what changed and render the site. A failure leaves the last good site in place."""
    out, book = out.resolve(), read_chapters(root)
    chosen = _select(book, chapters)
    _claim_folder(out)
    results = Path(
        os.environ.get("GRNBOOK_RESULTS") or (out if INSTALLED else root / "data") / "results"
    )
    library = library_digest()
    environment = {
        "GRNBOOK_BUILDING": "1",
        "GRNBOOK_PROFILE": profile,
        "GRNBOOK_RESULTS": str(results.resolve()),
        "GRNBOOK_JOURNAL": str(out / "journal"),
        "GRNBOOK_SCHEDULER": scheduler or "",
        # Cores go to chapters in a quick build, and to each chapter's sweeps in a paper build.
        "GRNBOOK_JOBS": str(workers(n_jobs) if profile == "paper" else 1),
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    }
    paths = {chapter: out / "executed" / f"{chapter.page}.ipynb" for chapter in book}
    executed = {c: nbformat.read(path, 4) for c, path in paths.items() if path.is_file()}

    def is_current(chapter: Chapter) -> bool:
        if profile == "paper" or chapter not in executed:
            return False
        record = executed[chapter].metadata.grnbook
        unchanged = record.fingerprint == library + chapter.fingerprint(results)
        return unchanged and not (
            unreachable(executed[chapter]) and _data_at_hand(executed[chapter])
        )

    stale = [chapter for chapter in chosen if not is_current(chapter)]
    print(f"Executing {len(stale)} of {len(book)} chapters ({profile} profile).", flush=True)
    runs = joblib.Parallel(
        1 if profile == "paper" else workers(n_jobs), return_as="generator_unordered"
    )(joblib.delayed(_run)(chapter, environment, library, paths[chapter]) for chapter in stale)
    failures = []
    for number, (chapter, outcome) in enumerate(runs, 1):
        status = "FAILED"
        if isinstance(outcome, BuildError):
            failures.append(str(outcome))
        else:
            executed[chapter], status = outcome, f"{outcome.metadata.grnbook.seconds:.0f} s"
        print(f"[{number}/{len(stale)}] {chapter.page}: {status}", flush=True)
    if failures:
        raise BuildError("\n\n".join(failures))
    executed = {chapter: executed[chapter] for chapter in book if chapter in executed}
    if missing := {c.name: found[0] for c, nb in executed.items() if (found := unreachable(nb))}:
        message = f"{next(iter(missing.values()))} Stored results were used in {some(missing, 9)}."
        if os.environ.get("CI"):
            raise BuildError(message)
        print(message)
    return _render(root, out, book, executed, library)


def _select(book: list[Chapter], names: Sequence[str]) -> list[Chapter]:
    def meant(name: str, chapter: Chapter) -> bool:
        return f"/{Path(name).with_suffix('').as_posix()}/" in f"/{chapter.page}/"

    for name in names:
        if not any(meant(name, chapter) for chapter in book):
            known = some((chapter.name for chapter in book), len(book))
            raise InputError(f"There is no chapter {name!r}. Choose from {known}.")
    return [c for c in book if not names or any(meant(name, c) for name in names)]


def _claim_folder(out: Path) -> None:
    """Never replace folders that an earlier build did not make."""
    mark = out / ".grnbook"
    taken = [name for name in ("html", "staged", "executed") if (out / name).exists()]
    if taken and not mark.exists():
        raise InputError(f"{out} already holds {some(taken)}. Give --out a folder of its own.")
    out.mkdir(parents=True, exist_ok=True)
    mark.touch()


def _data_at_hand(notebook: NotebookNode) -> bool:
    """Try again the file that a notebook last went without."""
    name = next((name for name in entries() if name in unreachable(notebook)[0]), None)
    try:
        return name is None or bool(fetch(name))
    except DataUnavailable:
        os.environ["GRNBOOK_OFFLINE"] = "1"  # wait for the network once only
        return False


def _run(
    chapter: Chapter, environment: dict[str, str], library: str, path: Path
) -> tuple[Chapter, NotebookNode | BuildError]:
    results = Path(environment["GRNBOOK_RESULTS"])
    before = chapter.fingerprint(results)
    with tempfile.TemporaryDirectory() as folder:
        try:
            notebook = execute(chapter, Path(folder), environment)
        except BuildError as error:
            return chapter, error
    rewrote_tables = environment["GRNBOOK_PROFILE"] == "paper"
    fingerprint = chapter.fingerprint(results) if rewrote_tables else before
    notebook.metadata["grnbook"]["fingerprint"] = library + fingerprint
    save(notebook, path)
    return chapter, nbformat.read(path, 4)


def _for_site(chapter: Chapter, executed: NotebookNode | None) -> NotebookNode:
    """Give figures their captions and claims their anchors, and offer the notebook."""
    markdown = nbformat.v4.new_markdown_cell
    if executed is None:
        text = f"# {chapter.title}\n\nThis chapter has not been executed. Run `grnbook build`."
        executed = nbformat.v4.new_notebook(metadata=chapter.notebook().metadata)
        executed.cells = [markdown(text)]
    notebook = copy.deepcopy(executed)
    anchors = {}
    for cell, output in outputs(notebook):
        marks = output.get("metadata", {})
        if "figure" in marks:
            figure, image = {"caption": marks["figure"]["caption"]}, {"alt": marks["figure"]["alt"]}
            cell.metadata["mystnb"] = {"figure": figure, "image": image}
        if "claims" in marks:
            anchors[notebook.cells.index(cell)] = generated.anchor(chapter, notebook, cell)
    for index, anchor in sorted(anchors.items(), reverse=True):
        notebook.cells.insert(index, markdown(f'<span id="{anchor}"></span>'))
    title, _, rest = notebook.cells[0].source.partition("\n")
    offer = f"{{download}}`Download this chapter as a notebook </downloads/{chapter.name}.ipynb>`"
    notebook.cells[0].source = f"{title}\n\n{offer}\n{rest}"
    return notebook


def _stage(
    root: Path, book: list[Chapter], executed: dict[Chapter, NotebookNode]
) -> dict[str, bytes]:
    """Return every file that Jupyter Book reads, by its path."""
    prose = (path for path in root.glob("book/**/*") if path.is_file())
    files = {
        path.relative_to(root).as_posix(): (
            generated.fill(path, root, executed).encode()
            if path.suffix == ".md"
            else path.read_bytes()
        )
        for path in [*prose, root / "_toc.yml"]
    }
    config = yaml.safe_load((root / "_config.yml").read_text(encoding="utf-8"))
    if address := os.environ.get("GRNBOOK_REPOSITORY"):
        config["repository"] = {"url": address}
        config.setdefault("html", {})["use_repository_button"] = True
    files["_config.yml"] = yaml.safe_dump(config).encode()
    for chapter in book:
        values = glued(executed[chapter]) if chapter in executed else {}
        for name, notebook in {
            chapter.page: _for_site(chapter, executed.get(chapter)),
            f"downloads/{chapter.name}": plain_notebook(chapter, values=values),
        }.items():
            for number, cell in enumerate(notebook.cells):
                cell.id = f"cell-{number}"  # not random, so that an unchanged page is the same
            files[f"{name}.ipynb"] = nbformat.writes(notebook).encode()
    return files


def _render(
    root: Path, out: Path, book: list[Chapter], executed: dict[Chapter, NotebookNode], library: str
) -> Path:
    staged, site, files = out / "staged", out / "html", _stage(root, book, executed)
    stamp = library + hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()
    if (site / ".stamp").is_file() and (site / ".stamp").read_text() == stamp:
        return site / "index.html"
    print("Rendering the site.", flush=True)
    shutil.rmtree(staged, ignore_errors=True)
    for name, content in files.items():
        (staged / name).parent.mkdir(parents=True, exist_ok=True)
        (staged / name).write_bytes(content)
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
    run = subprocess.run(
        [*command, staged, "-W", "--keep-going", "-q"],
        capture_output=True,
        text=True,
        env=os.environ | {"NO_COLOR": "1"},
    )
    if run.returncode:
        report = run.stderr.split("Traceback")[0].strip() or run.stderr
        raise BuildError(f"The site did not build:\n{report.replace(f'{staged}{os.sep}', '')}")
    (staged / "_build" / "html" / ".stamp").write_text(stamp)
    if site.exists():
        site.rename(staged / "previous")
    (staged / "_build" / "html").rename(site)
    shutil.rmtree(staged)
    return site / "index.html"
