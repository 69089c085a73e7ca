"""Measuring methods and models, and searching for the best parameters."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from . import _weitag
from ._model import Model, chosen
from ._options import Path, ReadOptions, TrainOptions, native
from ._progress import Display
from ._report import Result, call_text
from ._tables import Data, Inputs, Table
from .errors import OptionError

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Evaluation(Result):
    """What `evaluate` measured. Every table's rows start with the method and its parameters."""

    table: Table
    """A row for each setting, with each metric's mean and, over several folds, its standard deviation."""
    by_label: Table
    """For each setting and label: the counts, and precision, recall and F1 with their 95% intervals."""
    mislabels: Table
    """The rows, counted from 0, whose labels a setting most firmly disagrees with."""
    agreement: Table | None
    """With `second_coder`: Cohen's kappa for each label, and then over all of them under the label `None`."""


class Tuning(Result):
    """What `tune` found."""

    table: Table
    """A row for each setting that was tried, best first."""
    model: Model
    """The winner, refitted on all the rows."""
    compared: Table
    """By `role`: the winner, the paper's setting and the default on the same folds, and the winner on `test`."""


def evaluate(
    *data: Data,
    test: Data | None = None,
    model: Model | None = None,
    second_coder: Data | None = None,
    output: Path | None = None,
    folds: int | None = None,
    quiet: bool = False,
    **options: Unpack[TrainOptions],
) -> Evaluation:
    """Measures methods by cross-validation (5 `folds`), or on `test` after training on `data`.

    `method` and each parameter may be a list, and `method="all"` compares every method. Without `data` it measures
    `model`, or the built-in one, on `test`. `second_coder` is another person's copy of `test`, to compare with it;
    `output` then writes their sheet with the disagreements first, to be settled.
    """
    check_roles(bool(data), test, model, second_coder, folds, options)
    if output is not None and second_coder is None:
        raise OptionError("`output`: it takes the disagreements of two coders; give `second_coder` too")
    training = Inputs(data, "data")
    tests = Inputs([rows for rows in (test, second_coder) if rows is not None], "test")
    given = native(options, TrainOptions, folds=folds, output=output, model=None if data else chosen(model))
    figures, reporter = _weitag.evaluate(training.native(), tests.native(), given, Display(quiet))

    own = {"test": test, "model": model, "second_coder": second_coder, "folds": folds}
    call = call_text("evaluate", data, {**own, **options})
    result, kind = Evaluation(reporter, call, quiet), (training if data else tests).kind()
    by_label, mislabels = [], []
    for one in figures["results"]:
        setting = setting_of(one["outcome"])
        by_label += [setting | flattened(row) for row in one["accuracy"]["by_label"]]
        mislabels += [setting | row for row in one["mislabels"]]
    outcomes = [one["outcome"] for one in figures["results"]]
    names = setting_names(outcomes)
    result.table = kind.of_records([row_of(outcome) for outcome in outcomes], names)
    result.by_label, result.mislabels = kind.of_records(by_label, names), kind.of_records(mislabels, names)
    result.agreement = None
    if coders := figures["agreement"]:
        overall = {"label": None, "observed": coders["observed"], "kappa": coders["kappa"]}
        result.agreement = kind.of_records([*coders["by_label"], overall])
    return result


def check_roles(
    has_data: bool, test: Data, model: Model | None, second_coder: Data, folds: int | None, options: Mapping[str, Any]
) -> None:
    if test is None and (not has_data or second_coder is not None):
        raise OptionError("`test`: give the labelled rows to measure on")
    if has_data and model is not None:
        raise OptionError("`model`: a finished model needs no `data`; give the rows to measure it on as `test`")
    if test is not None and folds is not None:
        raise OptionError("`folds`: there is no cross-validation with `test`; give one of the two")
    for name in () if has_data else options:
        if name in TrainOptions.__annotations__ and name not in ReadOptions.__annotations__:
            raise OptionError(f"`{name}`: a finished model keeps what it was trained with; give `data` to train on")


def tune(
    *data: Data,
    test: Data | None = None,
    folds: int | None = None,
    optimize: str | None = None,
    time: float | None = None,
    quiet: bool = False,
    **options: Unpack[TrainOptions],
) -> Tuning:
    """Finds the best parameters by cross-validation (5 `folds`), for `aml` or, with seeds, for `fused`.

    A list of values replaces the usual ones of its parameter. `optimize` is the metric that picks the winner,
    `"average_precision"` unless given. After `time` seconds no further setting is started. `test` takes no part
    in the choice.
    """
    own: dict[str, Any] = {"folds": folds, "optimize": optimize, "time": time}
    training, tests = Inputs(data, "data"), Inputs([] if test is None else [test], "test")
    given = native(options, TrainOptions, **own)
    figures, model, reporter = _weitag.tune(training.native(), tests.native(), given, Display(quiet))

    result = Tuning(reporter, call_text("tune", data, {"test": test, **own, **options}), quiet)
    kind, outcomes = training.kind(), figures["results"]
    result.table = kind.of_records([row_of(outcome) for outcome in outcomes], setting_names(outcomes))
    roles = {"winner": outcomes[0]} | {role: figures[role] for role in ("paper", "default", "test") if figures[role]}
    compared = [{"role": role} | row_of(outcome) for role, outcome in roles.items()]
    result.compared = kind.of_records(compared, ["role", *setting_names(list(roles.values()))])
    result.model = Model(model)
    return result


def setting_of(outcome: Mapping[str, Any]) -> dict[str, Any]:
    return {"method": outcome["method"], **outcome["parameters"]}


def setting_names(outcomes: list[Any]) -> list[str]:
    return [name for outcome in outcomes for name in setting_of(outcome)]


def row_of(outcome: Mapping[str, Any]) -> dict[str, Any]:
    means = {name: value for name, value in outcome.items() if name not in ("parameters", "sd")}
    return setting_of(outcome) | means | {f"{name}_sd": value for name, value in outcome.get("sd", {}).items()}


def flattened(row: Mapping[str, Any]) -> dict[str, Any]:
    """An interval `f1` becomes `f1`, `f1_low` and `f1_high`."""
    flat: dict[str, Any] = {}
    for name, value in row.items():
        if isinstance(value, dict):
            flat |= {name: value["value"], f"{name}_low": value["low"], f"{name}_high": value["high"]}
        else:
            flat[name] = value
    return flat
