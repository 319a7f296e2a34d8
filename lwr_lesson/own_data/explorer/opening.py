"""What to show first: the likeliest x and y, and whether the data call for a trend."""

import re
import warnings
from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...model import fit
from ...solve.trouble import FitWarning
from ..reader.spelling import kind

TREND = 0.3  # the span on which a time series opens
MOST_GROUPS = 6

_ID = re.compile(r".*[a-z]I[dD]|(?i:(.*[ _.])?(id|code)|identifier|subject)")
_ROW_NUMBER = re.compile(r"index|no\.?|#|obs|rownames|unnamed: 0", re.I)
_TIME = re.compile(r"t|.*(time|year|week|day|hour|minute|second|step|epoch).*", re.I)
_MONTH = re.compile(r"\W*(months?|mon?|mm|quarter)\W*", re.I)
_PART_OF_DATE = re.compile(r"day|dd|dy|week|hour|hh|hr|minute|mn|mm|column \d", re.I)


def choose_columns(
    table: pd.DataFrame, wanted: Mapping[str, str | None]
) -> tuple[dict[str, list[str]], dict[str, str]]:
    """Return the columns that each menu offers, and what each starts on. "" is no group."""
    xs, ys = _usable_columns(table)
    if wanted.get("y"):
        xs.sort(key=lambda name: name == wanted["y"])
    x = wanted.get("x") or xs[0]
    y = wanted.get("y") or next((name for name in ys if name != x), ys[0])
    if x == y and not wanted.get("x"):
        x = xs[1]
    counts = table.iloc[:, :100].nunique()
    groups = counts.index[(counts > 1) & (counts <= min(MOST_GROUPS, len(table) / 3))]
    offered = {"x": xs, "y": ys, "group": list(groups)}
    chosen = {"x": x, "y": y, "group": wanted.get("group") or ""}
    for axis, name in chosen.items():
        if name and name not in offered[axis]:
            raise ValueError(f"{name!r} cannot be {axis}. Choose from {offered[axis][:20]}.")
        offered[axis] = list(table.columns[table.columns.isin(offered[axis])])
    offered["group"].insert(0, "")
    return offered, chosen | {"by": "span"}


def guess_options(
    table: pd.DataFrame, given: Mapping[str, object], wanted: Mapping[str, str | None]
) -> tuple[dict[str, object], str] | None:
    """An option without which the first picture would mean nothing, and a note that says so."""
    times = [n for n in table.columns if kind(n) == "date" or re.fullmatch(r"(19|20)\d\d", n)]
    is_over_time = len(times) >= max(6, table.shape[1] / 2)  # as the World Bank's files are
    if is_over_time and "sideways" not in given and not any(wanted.values()):
        return {"sideways": True}, f"The names run from {times[0]} to {times[-1]}, so they are x."
    y = table[choose_columns(table, wanted)[1]["y"]]
    for code in (float(y.min()), float(y.max())) if "missing" not in given else ():
        others = y[y != code].dropna()
        is_nines = re.fullmatch(r"-99|-?9\.?9\.?9[9.]*", f"{code:.10g}") and others.nunique() > 2
        if is_nines and (others - code).abs().min() > others.max() - others.min():
            return {
                "missing": code
            }, f"{code:g} is far from every other y, so it counts as missing."
    return None


def _usable_columns(table: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The columns that can be x, and those that can be y. The likeliest of each is first."""
    empty = table.columns[table.isna().all()]
    kinds = {str(name): dtype.kind for name, dtype in table.dtypes.drop(empty).items()}
    xs = [name for name in kinds if kinds[name] in "fMm"]
    ys = [name for name in xs if kinds[name] == "f"]
    if len(xs) < 2 and len(empty):
        raise ValueError(f"{empty[0]!r} has no values. A fit needs x and y.")
    if table.shape[1] == 1:
        raise ValueError(f"The table has one column, {table.columns[0]!r}. A fit needs x and y.")
    if len(xs) < 2 or not ys:
        texts = [repr(name) for name in kinds if name not in xs]
        raise ValueError(
            f"The table has {'only one' if ys else 'no'} column of numbers. A fit needs "
            "numbers or dates for x, and numbers for y."
            + (f" Read as text: {', '.join(texts[:8])}." if texts else "")
        )
    roles = _roles(table[xs[:100]])
    for_x = ["x", "time", "year", "measure", "label", "y", "counter", "nothing"]
    for_y = ["y", "measure", "label", "x", "year", "time", "counter", "nothing"]
    useful = [name for name in roles if roles[name] not in ("counter", "nothing")]
    if len(useful) < 2:  # There is one thing to smooth, and only a counter to smooth it along.
        roles |= {name: "y" for name in useful if name in ys}
        for_x.insert(3, "counter")
    if list(roles.values()).count("measure") > 1:  # Two measures show more than a few years do.
        roles |= {n: "label" for n in roles if roles[n] == "year" and table[n].nunique() < 5}
    xs.sort(key=lambda name: for_x.index(roles.get(name, "nothing")))
    ys.sort(key=lambda name: for_y.index(roles.get(name, "nothing")))
    return xs, ys


def _roles(table: pd.DataFrame) -> dict[str, str]:
    """What each column seems to be. A label has few values, as a month or a yes-or-no has."""
    roles, is_after_year = {}, False
    has_names = not all(name.startswith("column ") for name in table.columns)
    for name in table.columns:
        values = table[name].dropna()
        distinct = values.nunique()
        is_whole = values.dtype.kind == "f" and (values % 1 == 0).all()
        is_month = is_whole and distinct <= 12 and _MONTH.fullmatch(name)
        is_cycle = is_whole and distinct <= 60 and distinct < len(values)
        is_part_of_date = is_month or (is_cycle and is_after_year and _PART_OF_DATE.fullmatch(name))
        if name in ("x", "y"):
            role = name
        elif distinct < 2 or len(values) < len(table) / 10:
            role = "nothing"
        elif values.dtype.kind != "f":
            role = "time"
        elif is_whole and (_ID.fullmatch(name) or _ROW_NUMBER.fullmatch(name)):
            role = "counter"
        elif _holds_years(name, values):
            role = "year" if is_whole and distinct < len(values) else "time"
        elif is_part_of_date or (is_whole and _counts_rows(name, values, has_names)):
            role = "counter"
        else:
            role = "label" if distinct < min(5, len(values) / 2) else "measure"
        is_after_year = (
            role == "year" or bool(_MONTH.fullmatch(name)) or (is_after_year and role == "counter")
        )
        roles[name] = role
    return roles


def _counts_rows(name: str, values: pd.Series, has_names: bool) -> bool:
    """Whether it numbers the rows. A few doses, or the days, may run 1, 2, 3... as well."""
    is_unnamed = name.startswith("column ") or name == "X"
    steps = np.diff(values)
    if values.iloc[0] in (0, 1) and (steps == 1).all():
        return is_unnamed or (len(values) >= 20 and not _TIME.fullmatch(name))
    # R and pandas keep each row's old number when a table is filtered or sorted.
    return name == "column 1" and has_names and values.is_unique and np.ptp(steps) > 0


def _holds_years(name: str, values: pd.Series) -> bool:
    is_in_order = values.is_monotonic_increasing or values.is_monotonic_decreasing
    return bool(values.between(1600, 2200).all()) and (is_in_order or "year" in name.lower())


def moves_together(x: np.ndarray, y: np.ndarray) -> float | None:
    """If a time series' noise carries on from point to point, return its correlation.

    A local parabola through 20 points follows any smooth curve. What it leaves of independent
    noise has a correlation of about -0.2 between neighbours, and of a random walk about +0.25.
    """
    if len(x) < 30 or np.ptp(y) == 0:
        return None
    window = np.clip(len(x) // 4, 15, 20)
    with warnings.catch_warnings(action="ignore", category=FitWarning):
        noise = fit(x, y, span=window / len(x), degree=2).residuals
        around_trend = fit(x, y, span=TREND).residuals
    has_noise = np.mean(noise**2) > 0.02 * np.mean(np.diff(y) ** 2)
    if has_noise and _correlation(noise) > 0 and _correlation(around_trend) > 0.2:
        return _correlation(around_trend)
    return None


def _correlation(residuals: np.ndarray) -> float:
    """The correlation of each residual with the next."""
    return float(residuals[1:] @ residuals[:-1] / (residuals @ residuals))
