"""One gate for DataFrames, AnnData and the files that hold them."""

import os
import re
import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from grnbook.errors import InputError, some
from grnbook.methods.problem import Matrix
from grnbook.reading.names import check_genes
from grnbook.reading.tables import MISSING, read_table

GENE_LABEL = re.compile(r"(gene|symbol|feature)s?[ _.]?(id|name|symbol)?s?", re.IGNORECASE)
CELL_LABEL = re.compile(r"((cell|barcode|sample)s?[ _.]?)?(id|name|index)?|Unnamed: 0", re.I)
SUMMARY = re.compile(r"(grand )?totals?:?|sum|mean|average", re.IGNORECASE)
ALMOST_A_NUMBER = re.compile(r"\W*\d[\d\s.,'%]*")
ANNOTATION = re.compile(
    r"(dpt_)?(pseudo)?time[ _]?(point)?\d*|track|simulation|batch|cluster|replicate|day|hours?",
    re.IGNORECASE,
)


@dataclass
class Cells:
    """Expression as read: ``main`` and each layer are cells × genes."""

    main: Any
    genes: pd.Index
    annotations: pd.DataFrame
    layers: Mapping[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def column(self, name: str) -> pd.Series:
        if name not in self.annotations:
            raise InputError(
                f"There is no column {name!r}. "
                f"Columns that describe cells: {some(self.annotations.columns, 10)}."
            )
        return self.annotations[name]

    def matrix(self, layer: str | None) -> Matrix:
        """Return a layer, or the sum of layers joined by "+", checked to be finite."""
        if layer is not None and layer not in self.layers and "+" in layer:
            first, rest = (self.matrix(part) for part in layer.split("+", 1))
            return first.astype(np.float64) + rest
        values = self.main if layer in (None, "X") else self.layers.get(str(layer))
        if values is None:
            raise InputError(
                f"There is no layer {layer or 'X'!r}. Layers in the data: {some(self.layers, 10)}."
            )
        values = values.to_memory() if hasattr(values, "to_memory") else values
        values = sparse.csc_array(values) if sparse.issparse(values) else np.asarray(values)
        if not np.isfinite(values.data if sparse.issparse(values) else values).all():
            cells, genes = _not_finite(values)
            raise InputError(
                f"Missing (NaN) or infinite values, {len(cells):,} in all, are in the genes "
                f"{some(self.genes[np.unique(genes)])}; one is in the cell "
                f"{self.annotations.index[cells[0]]}. Fill them in, or remove those genes or cells."
            )
        return values


def _not_finite(values: Any) -> tuple[Any, ...]:
    if not sparse.issparse(values):
        return np.nonzero(~np.isfinite(values))
    entries = values.tocoo()
    return tuple(axis[~np.isfinite(entries.data)] for axis in entries.coords)


def read_cells(
    data: Any,
    columns: Collection[str] = (),
    known_genes: Collection[str] = (),
    known_cells: Collection[str] = (),
    genes_in_rows: bool | None = None,
) -> Cells:
    """Read cells. The names given settle which way round a table is."""
    notes: list[str] = []
    if isinstance(data, str | os.PathLike):
        data = _read_file(Path(data), columns, notes)
    if isinstance(data, pd.DataFrame):
        if genes_in_rows is None:
            genes_in_rows = _genes_are_rows(data, {*columns, *known_genes}, set(known_cells))
        cells = _from_table(data.T if genes_in_rows else data, columns)
        if genes_in_rows is None and len(cells.genes) > len(cells.annotations):
            cells.notes.append("If those numbers are swapped, give --genes-in-rows.")
    elif hasattr(data, "obs_names"):
        if genes_in_rows:
            raise InputError("genes_in_rows is for tables; this format says which way it is.")
        cells = Cells(data.X, data.var_names.astype(str), data.obs, data.layers, notes)
    else:
        raise InputError(f"Give a DataFrame, an AnnData or a path, not a {type(data).__name__}.")
    check_genes(cells.genes)
    if len(cells.genes) < 2 or len(cells.annotations) < 2:
        raise InputError(
            f"The data have {len(cells.annotations)} cells and {len(cells.genes)} numeric genes. "
            "At least two of each are needed."
        )
    return cells


def _read_file(path: Path, columns: Collection[str], notes: list[str]) -> Any:
    if not path.exists():
        raise InputError(f"There is no file {path}. Check the path.")
    if not path.is_dir() and path.suffix.lower() not in (".h5ad", ".h5", ".loom"):
        if {".mtx", ".rds", ".rda"} & {suffix.lower() for suffix in path.suffixes}:
            raise InputError(f"Cannot read {path} by itself. Give a 10x folder, h5ad or a table.")
        return _with_row_names(read_table(path), columns)
    try:
        with warnings.catch_warnings():
            # The readers remark on old layouts and on duplicate names, which are named later.
            warnings.simplefilter("ignore")
            data = _read_container(path)
    except (OSError, KeyError, TypeError, EOFError) as error:
        raise InputError(f"Cannot read {path}; is it whole and of that format? {error}") from error
    if path.suffix.lower() != ".h5ad" and data.var_names.has_duplicates:
        # In these formats equal symbols are distinct genes, with IDs of their own.
        shared = data.var_names[data.var_names.duplicated()].unique()
        notes.append(f"Duplicate gene symbols got the endings -1, -2, …: {some(shared)}.")
        data.var_names_make_unique()
    return data


def _read_container(path: Path) -> Any:
    import anndata

    suffix = path.suffix.lower()
    if suffix == ".h5ad":
        return anndata.read_h5ad(path)
    if not find_spec(reader := "loompy" if suffix == ".loom" else "scanpy"):
        raise InputError(
            f'Reading {path} needs {reader}. In the checkout: pip install ".[readers]"'
        )
    if suffix == ".loom":
        data = anndata.io.read_loom(path, X_name="", validate=False)
        if "gene_name" in data.var and data.var.index.name != "Gene":  # kallisto's names
            data.var_names = data.var["gene_name"].astype(str).to_list()
        if "barcode" in data.obs and data.obs.index.name != "CellID":
            data.obs_names = data.obs["barcode"].astype(str).to_list()
        return data
    import scanpy

    return (
        scanpy.read_10x_mtx(path, make_unique=False) if path.is_dir() else scanpy.read_10x_h5(path)
    )


def _with_row_names(table: pd.DataFrame, columns: Collection[str]) -> pd.DataFrame:
    label, first = table.columns[0], table.iloc[:, 0]
    for last in (table.columns[-1], str(first.iloc[-1])):
        if SUMMARY.fullmatch(last):
            raise InputError(f"The table ends in {last!r}, which is no cell or gene. Delete it.")
    is_text = pd.to_numeric(first, errors="coerce").isna().mean() > 0.5 and first.notna().all()
    is_labelled = CELL_LABEL.fullmatch(label) or GENE_LABEL.fullmatch(label)
    if not (is_text or is_labelled):
        return table.set_axis(pd.RangeIndex(1, len(table) + 1))
    names = pd.Index(first.convert_dtypes().astype("string").fillna("").tolist(), name=label)
    return (table if label in columns else table.iloc[:, 1:]).set_axis(names)


def _genes_are_rows(table: pd.DataFrame, across: set[str], down: set[str]) -> bool | None:
    """``across`` names belong in the header of a cells × genes table, and ``down`` ones in rows."""
    rows, header = set(map(str, table.index)), set(map(str, table.columns))
    upright, turned = (
        len(across & header) + len(down & rows),
        len(across & rows) + len(down & header),
    )
    if upright != turned:
        return turned > upright
    return True if GENE_LABEL.fullmatch(str(table.index.name)) else None


def _from_table(table: pd.DataFrame, columns: Collection[str]) -> Cells:
    names = [str(name) for name in table.columns]
    recased = {name.lower(): name for name in columns if name not in names}
    names = [recased.get(name.lower(), name) for name in names]
    table = table.copy(deep=False)  # the user's values are only read
    table.columns = names
    is_gene = np.array([not (n in columns or ANNOTATION.fullmatch(n)) for n in names], dtype=bool)
    for number, dtype in enumerate(table.dtypes):
        if not is_gene[number] or pd.api.types.is_numeric_dtype(dtype):
            continue
        given = table.iloc[:, number].astype(object)
        values = pd.to_numeric(given, errors="coerce")
        text = given[values.isna() & given.notna() & ~given.isin(MISSING)]
        if len(text) and (values.notna().any() or ALMOST_A_NUMBER.fullmatch(str(text.iloc[0]))):
            raise InputError(
                f"The gene {names[number]} has the text {text.iloc[0]!r} in the cell "
                f"{text.index[0]}. Replace it with a number, or remove the column or the row."
            )
        is_gene[number] = text.empty
        if text.empty:
            table.isetitem(number, values)
    genes = table if is_gene.all() else table.iloc[:, is_gene]  # iloc would copy
    annotations = table.iloc[:, ~is_gene]
    if annotations.columns.has_duplicates:
        raise InputError(f"Duplicate columns among {some(annotations.columns)}. Rename them.")
    unused = [name for name in annotations.columns if name not in columns]
    notes = [f"Not read as genes: {some(unused, 10)}."] if unused else []
    return Cells(genes.to_numpy(np.float64, na_value=np.nan), genes.columns, annotations, {}, notes)
