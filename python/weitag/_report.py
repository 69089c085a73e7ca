"""Reports, and the results that they are made from."""

from __future__ import annotations

import html
import os
import pathlib
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from . import _weitag
from ._options import Path
from ._progress import Display
from ._tables import Table, is_path
from .errors import Error

LONGEST_VALUE = 2000


class Report:
    """The command's report. As a notebook cell's last value, it shows inline."""

    def __init__(self, reporter: _weitag.Reporter, lang: str, call: str, quiet: bool) -> None:
        self._reporter, self._lang, self._call, self._quiet = reporter, lang, call, quiet

    @cached_property
    def html(self) -> str:
        """One page that needs no other file."""
        return self._reporter.html(self._lang, self._call, Display(self._quiet))

    def save(self, folder: Path) -> pathlib.Path:
        """Writes it as HTML, Markdown, LaTeX, JSON and CSV, and returns the page's path.

        Only the unedited files of an earlier report are ever replaced.
        """
        return self._reporter.save(folder, self._lang, self._call, Display(self._quiet))

    def _repr_html_(self) -> str:
        # A frame keeps its styles out of the notebook. Its links would otherwise lead to the notebook's address.
        page = html.escape(self.html.replace("<head>", '<head><base href="about:srcdoc">', 1))
        style = "width: 100%; height: 40em; border: 1px solid #ccc; background: white"
        return f'<iframe title="weitag report" sandbox style="{style}" srcdoc="{page}"></iframe>'

    def __repr__(self) -> str:
        return f"<weitag.Report of {self._call}>"


class Result:
    """Some tables, and a report on them. It shows as its main table."""

    table: Table

    def __init__(self, reporter: _weitag.Reporter, call: str, quiet: bool) -> None:
        self._reporter: _weitag.Reporter | None = reporter
        self._call, self._quiet = call, quiet

    def report(self, lang: str = "en") -> Report:
        """The report, in English (`"en"`) or Chinese (`"zh"`). That of an evaluation takes further training."""
        if self._reporter is None:
            raise Error("a pickled result keeps its tables and not its report; save the report before pickling")
        report = Report(self._reporter, lang, self._call, self._quiet)
        # Now, so that an error is raised here and not while a notebook draws it.
        _ = report.html
        return report

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_reporter": None}

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str | None:
        page: str | None = self.table._repr_html_() if hasattr(self.table, "_repr_html_") else None
        return page


def call_text(function: str, data: Iterable[Any], arguments: Mapping[str, Any]) -> str:
    """The call as a report records it. A table or a model stands as the name of its argument."""
    words = [shown(item, "data") if is_path(item) else "data" for item in data]
    for name, value in arguments.items():
        if value is not None and value is not False:
            is_rows = name in ("test", "second_coder", "check") and not is_path(value)
            words.append(f"{name}={name if is_rows else shown(value, name)}")
    return f"weitag.{function}({', '.join(words)})"


def shown(value: Any, stand_in: str) -> str:
    if is_path(value):
        # A report may be published, so it names none of the user's folders.
        text = repr(os.path.basename(value) if os.path.isabs(value) else os.fspath(value))
    elif isinstance(value, int | float | list | tuple | dict | range):
        text = repr(value)
    else:
        text = stand_in
    return text if len(text) <= LONGEST_VALUE else stand_in
