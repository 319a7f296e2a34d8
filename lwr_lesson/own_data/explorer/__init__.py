"""Lesson 9: the reader's own file, from the upload to a saved curve.

`opening` picks the columns to start with, `pairs` takes them from the table, `picture` draws a fit
of them, and `fitting` puts that behind controls. `corrections` shows what was read, and `screen`
lays it all out. This file joins them.
"""

import io
import os
import warnings
from html import escape
from pathlib import Path
from typing import Any, Unpack

import ipywidgets as widgets
import pandas as pd
from IPython import get_ipython
from matplotlib.figure import Figure

from ...datasets import load_dataset
from ...live import DPI, Live, Picture, as_image, choice, display_bundle
from ...model import Model
from ...solve.trouble import FitWarning
from ..reader import InMemory, Source, read_bytes, read_with_notes
from ..reader.options import AmbiguousTable, Options, check
from . import opening
from .browser import Upload
from .corrections import Corrections
from .fitting import LiveFit
from .pairs import Pairs
from .saving import as_csv, keep_copy, save_as_new
from .screen import Screen

_MANY_ROWS = 10_000  # With more, the work takes long enough to announce.


def explore_data(
    source: Source | None = None,
    x: str | None = None,
    y: str | None = None,
    group: str | None = None,
    **options: Unpack[Options],
) -> "Explorer":
    """Fit a curve to two columns of your own table, and save it.

    `source` is a path, a DataFrame or anything else that `read_table` takes, and `options` are
    passed on to it. With no source it opens on the penguins, and you can upload a file.
    `x` and `y` name the columns to start with. Each value of the column `group` gets its own curve.
    """
    check(options)
    return Explorer(source, {"x": x, "y": y, "group": group}, options)


def _describe(source: Source | None) -> tuple[str, str, str]:
    """The title, what the grey box passes to `read_table`, and any comment after that."""
    if source is None:
        return "Palmer penguins", 'lwr.load_dataset("penguins").columns', ""
    if isinstance(source, str | os.PathLike):
        return Path(source).name, repr(os.fspath(source)), ""
    shell = get_ipython()
    for name, value in dict(shell.user_ns if shell else {}).items():
        if value is source and not name.startswith("_"):
            return name, name, ""
    return "Your data", "data", "  # put your own in place of data"


class Explorer:
    """What `explore_data` returns. Whatever goes wrong is a message in place of the picture."""

    def __init__(
        self, source: Source | None, columns: dict[str, str | None], options: Options
    ) -> None:
        self.table: pd.DataFrame | None = None
        self.problem = ""
        self._fit: LiveFit | None = None
        self._is_setting = False
        self._menus = {name: choice(name, []) for name in ("x", "y", "group")}
        self._menus["by"] = choice("window", [("span", "span"), ("τ", "tau")])
        for menu in self._menus.values():
            menu.layout.max_width = "200px"
            menu.observe(lambda _: self._refit(), "value")
        self._upload = Upload(self._uploaded, self._refused)
        self._corrections = Corrections(dict(options), self._read)
        self.questions = self._corrections.questions
        self._screen = Screen(
            top=[self._upload.widget, self.questions],
            menus=list(self._menus.values()),
            below=self._corrections.widget,
            tools={"Cross-validate": self.cross_validate, "Reset": self.reset},
            saving={"Save CSV": self.save_csv, "Save PNG": self.save_png},
        )
        self.widget, self.status = self._screen.widget, self._screen.status

        name, self._argument, self._remark = _describe(source)
        if source is None:
            source = load_dataset("penguins").columns
            columns["x"] = columns["x"] or "flipper_length_mm"
            columns["y"] = columns["y"] or "body_mass_g"
        self._open(name, source, columns)
        self._screen.is_displayed = True

    # What a program can ask for.

    @property
    def live(self) -> Live:
        """The live figure. Another file, column or kind of window makes a new one."""
        return self._finished_fit().live

    @property
    def controls(self) -> dict[str, widgets.ValueWidget]:
        return (self._fit.live.controls if self._fit else {}) | self._menus

    @property
    def upload(self) -> widgets.FileUpload:
        return self._upload.button

    @property
    def figure(self) -> Figure:
        return self.live.figure

    @property
    def caption(self) -> str:
        return self._fit.live.caption if self._fit else self.problem

    @property
    def models(self) -> dict[str, Model]:
        """The fit of each group as the controls now stand, on every row."""
        return self._finished_fit().models

    @property
    def model(self) -> Model:
        """The fit as the controls now stand, on every row."""
        if self._menus["group"].value:
            raise ValueError("Each group has a fit of its own. They are in `models`.")
        return self.models[""]

    @property
    def code(self) -> str:
        """A few lines of Python that make the same fit."""
        fit = self._finished_fit()
        options = "".join(f", {k}={value!r}" for k, value in self._corrections.options.items())
        reading = f"table = lwr.read_table({self._argument}{options}){self._remark}"
        return fit.pairs.code(reading, fit.settings)

    def set(self, **values: Any) -> None:
        """Move several controls. A new column or window moves `width`, unless that is given too."""
        if unknown := values.keys() - {"width", "degree", "robust", *self._menus}:
            raise TypeError(f"No control is called {min(unknown)!r}. Try {list(self.controls)}.")
        menus = {name: values.pop(name) for name in self._menus if name in values}
        if any(self._menus[name].value != value for name, value in menus.items()):
            self._move_menus(menus)
            self._refit(**{name: values[name] for name in values if name != "width"})
        if self._fit and values:
            self._fit.set(**values)

    def reset(self) -> None:
        """Go back to how the file opened."""
        if self.table is not None:
            self._move_menus(self._opened_on)
            self._refit(degree=1, robust=False)

    def cross_validate(self) -> None:
        """Move the slider to the width that `fit` would choose for this degree and robustness."""
        self._screen.show_progress("Cross-validating")
        self._finished_fit().cross_validate()
        self._screen.show_progress("")

    def save_csv(self, path: str | os.PathLike[str] = "lwr_curve.csv") -> Path:
        """Save the curve and its band, and return the path. A name in use gets a number."""
        pairs = self._finished_fit().pairs
        with warnings.catch_warnings(action="ignore", category=FitWarning):
            curve = pairs.curve(self.models)
        return save_as_new(path, as_csv(curve))

    def save_png(self, path: str | os.PathLike[str] = "lwr_figure.png") -> Path:
        """Save the figure, and return the path. A name in use gets a number."""
        self.live.image().convert("RGB").save(file := io.BytesIO(), "png", dpi=(DPI, DPI))
        return save_as_new(path, file.getvalue())

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        if self._fit:
            return display_bundle(self.widget, self.live.snapshot())
        message = Picture(as_image(Figure((7.2, 0.1)), self.problem), self.problem)
        return display_bundle(self.widget, message)

    # From a file to a table.

    def _uploaded(self, name: str, content: bytes) -> None:
        self._corrections.options.clear()
        self._argument, self._remark = repr(str(keep_copy(name, content))), "  # your upload"
        self._open(name, content, {})

    def _refused(self, reason: str) -> None:
        self._screen.title.value, self.table, self.questions.children = "", None, ()
        self._corrections.show(None, None)
        self._show_problem(ValueError(reason))

    def _open(self, name: str, source: Any, columns: dict[str, str | None]) -> None:
        self._screen.title.value, self.questions.children = f"<b>{escape(name[:40])}</b>", ()
        self._source, self._wanted = source, columns
        self._read(is_first=True)

    def _read(self, is_first: bool = False) -> None:
        self.table = table = None
        try:
            if not isinstance(self._source, InMemory):
                self._source = read_bytes(self._source)  # A correction reads it again.
                if len(self._source) > 500_000:
                    self._screen.show_progress(f"Reading {len(self._source) / 1e6:.1f} MB")
            options = self._corrections.options
            table, self._notes = read_with_notes(self._source, **options)
            if is_first and (guess := opening.guess_options(table, options, self._wanted)):
                options |= guess[0]
                table, notes = read_with_notes(self._source, **options)
                self._notes = [guess[1], *notes]
            self._offer_columns(table)
            self.table = table
            self.reset()
        except AmbiguousTable as doubt:
            self._corrections.ask(doubt)
            self._show_problem(ValueError(f"{doubt.cause} Choose in the menu above."))
        except Exception as error:
            self._show_problem(error)
        self._corrections.show(table, self._source)

    def _offer_columns(self, table: pd.DataFrame) -> None:
        offered, self._opened_on = opening.choose_columns(table, self._wanted)
        self._is_setting = True
        for axis, names in offered.items():
            self._menus[axis].options = [(name or "none", name) for name in names]
        self._is_setting = False

    # From a table to a fit.

    def _move_menus(self, values: dict[str, Any]) -> None:
        self._is_setting = True
        try:
            for name, value in values.items():
                self._menus[name].value = value or ""
        finally:
            self._is_setting = False

    def _refit(self, **settings: Any) -> None:
        if self._is_setting or self.table is None:
            return
        now: dict[str, Any] = {"degree": 1, "robust": False}
        now |= (self._fit.live.values if self._fit else {}) | settings
        x, y, group, by = (menu.value for menu in self._menus.values())
        if len(self.table) > _MANY_ROWS:
            self._screen.show_progress(f"Fitting {len(self.table):,} rows")
        try:
            pairs = Pairs(self.table, x, y, group or None)
            fit = LiveFit(pairs, by, now["degree"], now["robust"], self._show_code)
        except Exception as error:
            self._show_problem(error)
            return
        others = tuple(f"Column {name!r}" for name in self.table if name not in pairs.needed)
        notes = [note for note in self._notes if not note.startswith(others)] + pairs.notes
        self._show(fit, "", notes)

    def _finished_fit(self) -> LiveFit:
        if self._fit is None:
            raise ValueError(f"There is no fit. {self.problem}")
        self._fit.finish()
        return self._fit

    def _show(self, fit: LiveFit | None, problem: str, notes: list[str]) -> None:
        self._fit, self.problem = fit, problem
        self._screen.show(fit, problem, notes, has_table=self.table is not None)
        self._show_code()

    def _show_problem(self, error: Exception) -> None:
        is_ours = isinstance(error, ValueError | TypeError | OSError)
        self._show(None, str(error) if is_ours else f"That did not work: {error!r}", [])

    def _show_code(self) -> None:
        self._screen.show_code(self.code if self._fit else "")
