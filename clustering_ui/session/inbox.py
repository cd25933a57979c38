"""The way in for a user's file. It replaces the data in use only once it has proved usable."""

import threading
from dataclasses import dataclass, field, replace

from clustering import InputError, read_table
from clustering.data.tables import Table, open_file
from clustering_ui.errors import BusyError
from clustering_ui.runtime import memory
from clustering_ui.session.tab import Tab
from clustering_ui.settings.settings import UPLOAD, Settings
from clustering_ui.sources.upload import File, Upload

PASTED = "Pasted cells"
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

    @property
    def refused_paste(self) -> str:
        """Pasted cells that could not be used. They go back in their box, to be mended there."""
        file = self.draft.file if self.draft and self.draft.problem else None
        return file.content.decode() if file and file.name == PASTED else ""

    def take(self, file: File) -> None:
        self.n_files += 1
        draft = Draft(file)
        try:
            memory.hold(draft, replacing=(self.draft,))
        except BusyError:
            self.turned_away = file.name
        else:
            self.draft, self.turned_away = draft, ""

    def offer(self, file: File, table: Table | None = None) -> None:
        """Give the `table` if only columns or rows were chosen, and it is not read again."""
        self.draft, self.turned_away = Draft(file, table), ""

    def discard(self) -> None:
        self.draft, self.turned_away = None, ""

    def deliver(self, tab: Tab) -> None:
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

    def _read(self, draft: Draft, tab: Tab) -> Draft | None:
        """Put the draft to use, or give it back with its problem."""
        file, table = draft.file, draft.table
        held, in_use = tab.settings.upload, tab.settings.own_table
        corrects = bool(in_use and in_use.file and in_use.file.content is file.content)
        # A link that asks for a file brings the settings for it.
        awaited = tab.settings["data"] == UPLOAD and held is None

        def settings_on(upload: Upload) -> Settings:
            """From the settings as they are now, since the user may choose while a file is read."""
            settings = replace(tab.settings, upload=upload)
            if corrects:
                return settings.without_units().without(*POSITIONS)
            return settings if awaited else settings.choose({"data": UPLOAD})

        try:
            table = table or read_table(file.content, file.name, options=file.options)
            table = table.with_columns(file.columns)
            upload = Upload(file.name, table, file)
            _ = settings_on(upload).data
        except InputError as error:
            refused = Draft(file, table, str(error), table.sheets if table else _sheets(file))
            memory.hold(refused, replacing=(draft, held if corrects else None))
            return refused
        memory.hold(upload, replacing=(draft, held))
        if self.draft is draft:
            tab.settings, tab.notices = settings_on(upload), []
            tab.slots.clear()
        return None


def _sheets(file: File) -> tuple[str, ...]:
    return open_file(file.content, file.name, file.options.member).sheets if file.start else ()
