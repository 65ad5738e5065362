"""Views by name, so that paper.csv can say which one a numbered table or figure is."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from importlib import import_module
from typing import Any, ParamSpec, TypeVar

from lwcbench.errors import InputError, choose
from lwcbench.model.case import LONG
from lwcbench.output.charts import Figure
from lwcbench.output.marks import with_marks
from lwcbench.output.table import Table
from lwcbench.output.wording import slug
from lwcbench.study.data import StudyData
from lwcbench.study.paper import Entry

Item = TypeVar("Item", Table, Figure)
Words = ParamSpec("Words")
SPEED = ("variants", "implementations", "timing")
ENERGY = (*SPEED, "power")
_VIEWS: dict[str, Callable[..., Any]] = {}
_MODULES = ("designs", "throughput", "energy", "relative")


def view(inputs: tuple[str, ...] = SPEED) -> Callable[[Callable[Words, Item]], Callable[Words, Item]]:
    """Name a view's result after the view and its arguments: `results(study, "x", "pt", 64)` is results-x-pt-64."""

    def register(function: Callable[Words, Item]) -> Callable[Words, Item]:
        name = function.__name__.replace("_", "-")

        @wraps(function)
        def named(*args: Words.args, **options: Words.kwargs) -> Item:
            words = ["long" if word == LONG else str(word) for word in [*args[1:], *options.values()]]
            call = f"{function.__module__.rpartition('.')[2]}.{function.__name__}({', '.join(words)})"
            item = function(*args, **options)
            return replace(item, name=slug(name, *words), call=call, inputs=item.inputs or inputs)

        _VIEWS[name] = named
        return named

    return register


def build(study: StudyData, item: Sequence[str]) -> Table | Figure:
    """The view that the words of a paper.csv `item` name."""
    for module in _MODULES:
        import_module(f"lwcbench.views.{module}")
    function = _VIEWS[choose("view", item[0] if item else "", _VIEWS)]
    try:
        inspect.signature(function).bind(study, *item[1:])
    except TypeError as error:
        raise InputError(f"paper.csv: item {' '.join(item)!r}: {error}") from None
    return function(study, *item[1:])


def name_of(entry: Entry) -> str:
    """An entry with its own title is an item of its own; any other is one that a chapter shows anyway."""
    return slug(*entry.paper.split()) if entry.title else slug(*entry.item)


def as_printed(study: StudyData, entry: Entry) -> Table | Figure:
    """A view under the paper's title, cut down to the paper's columns."""
    item = replace(build(study, entry.item), title=entry.title, name=name_of(entry))
    if isinstance(item, Table) and entry.columns:
        return replace(item, frame=with_marks(item.frame, [choose("column", n, item.frame) for n in entry.columns]))
    return item
