"""What the page and the log say when something fails."""

import logging
import traceback
from typing import Any

from clustering import InputError

UNEXPECTED = "Something went wrong here. Other settings or data may work."
BUSY = "The server is busy with other people's files. Try again in a few minutes, or with less."

_log = logging.getLogger(__name__)


class BusyError(InputError):
    """Nothing is wrong with the input, but there is no room for it now."""

    def __init__(self) -> None:
        super().__init__(BUSY)


def explain(error: Exception) -> str:
    """The message for the user. An unexpected error is also logged."""
    if isinstance(error, InputError):
        return str(error)
    _log.error("%s", _without_messages(error))
    return UNEXPECTED


def _without_messages(error: BaseException) -> str:
    """An exception's message may quote the user's data, so only its kind and place are logged."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    cause = f"from {_without_messages(error.__cause__)}" if error.__cause__ else ""
    return f"Unexpected {type(error).__name__}\n{frames}{cause}"


def keep_data_out_of_logs() -> None:
    """Streamlit logs failed callbacks and downloads in full, before any handler of ours runs."""
    make_record = logging.getLogRecordFactory()

    def make_bare_record(*arguments: Any, **keywords: Any) -> logging.LogRecord:
        record = make_record(*arguments, **keywords)
        if record.exc_info and (error := record.exc_info[1]):
            record.exc_info, record.exc_text = None, _without_messages(error)
        if isinstance(record.args, tuple):
            record.args = tuple(
                type(part).__name__ if isinstance(part, BaseException) else part
                for part in record.args
            )
        return record

    logging.setLogRecordFactory(make_bare_record)
