"""The way in for a user's file. It replaces the data in use only once it has proved usable."""

import threading
from dataclasses import dataclass, field, replace

from clustering import InputError, read_table
from clustering.data.tables import Table, format_of, sheet_names
from clustering_ui.errors import BusyError
from clustering_ui.parameters.core import UPLOAD
from clustering_ui.runtime import memory
from clustering_ui.session.state import LENGTHS, State
from clustering_ui.session.upload import File, Upload

# Settings that name a feature by its position.
POSITIONS = ("across", "up", "density_column")


@dataclass(frozen=True, eq=False)
class Draft:
    """A file that is waiting to be read or, if it has a `problem`, to be corrected."""

    file: File
    table: Table | None = None
    problem: str = ""
    sheets: tuple[str, ...] = ()


@dataclass
class Inbox:
    """One tab's draft. `n_files` counts arrivals, so that each gets fresh widgets."""

    draft: Draft | None = None
    n_files: int = 0
    # The name of the last file, if the server had no room for it.
    turned_away: str = ""
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def busy(self) -> bool:
        return self.draft is not None and not self.draft.problem

    def take(self, name: str, content: bytes) -> None:
        self.n_files += 1
        draft = Draft(File(name, content))
        try:
            memory.hold(draft, replacing=(self.draft,))
        except BusyError:
            self.turned_away = name
        else:
            self.draft, self.turned_away = draft, ""

    def offer(self, file: File, table: Table | None = None) -> None:
        """Give the `table` if only the roles have changed, and it will not be read again."""
        self.draft, self.turned_away = Draft(file, table), ""

    def discard(self) -> None:
        self.draft, self.turned_away = None, ""

    def deliver(self, tab: State) -> None:
        """Read and prepare the waiting file. If that fails, `tab` stays exactly as it was."""
        # An interrupted rerun goes on beside the next, which must not read the file again.
        with self._lock:
            draft = self.draft
            if draft is None or draft.problem:
                return
            # Should the reader itself break, the next rerun must not try the file again.
            outcome: Draft | None = replace(draft, problem="Save it as CSV UTF-8 and try again.")
            try:
                with memory.turn_to_read():
                    outcome = self._read(draft, tab)
            except BusyError:
                outcome, self.turned_away = None, draft.file.name
            finally:
                if self.draft is draft:
                    self.draft = outcome

    def _read(self, draft: Draft, tab: State) -> Draft | None:
        """Put the draft to use, or give it back with its problem."""
        file, table = draft.file, draft.table
        in_use = tab.upload.file if tab.upload and tab["data"] == UPLOAD else None
        kept = tab.values if in_use and in_use.content is file.content else {}
        try:
            table = table or read_table(file.content, file.name, options=file.options)
            table = table.with_roles(file.roles)
            upload = Upload(file.name, table, file)
            upload.prepared_as(kept.get("scaling", "auto"), kept.get("missing", "auto"))
        except InputError as error:
            refused = Draft(file, table, str(error), table.sheets if table else _sheets(file))
            memory.hold(refused, replacing=(draft, tab.upload if kept else None))
            return refused
        memory.hold(upload, replacing=(draft, tab.upload))
        if self.draft is draft:
            _adopt(tab, upload, keep_settings=bool(kept))
        return None


def _adopt(tab: State, upload: Upload, *, keep_settings: bool) -> None:
    tab.upload = upload
    tab.slots.clear()
    if keep_settings:
        tab.forget(*LENGTHS, *POSITIONS)
    else:
        tab["data"] = UPLOAD


def _sheets(file: File) -> tuple[str, ...]:
    return sheet_names(file.content) if format_of(file.content, file.name) == "excel" else ()
