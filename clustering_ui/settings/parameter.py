"""The types of parameter. Each knows how to check a value and how to write it in a link."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

from clustering.prepared_data import Data


class Span(NamedTuple):
    """A slider's range, which is usually narrower than what a link may ask for."""

    low: float
    high: float
    step: float = 1
    logarithmic: bool = False


@dataclass(frozen=True)
class Parameter:
    """One row of the table of parameters."""

    label: str
    help: str
    # A value, which gives way to the data's own opening value, or a function of the settings.
    default: Any
    # Whether it goes back to its default when another data set is chosen.
    per_data: bool = True
    _: KW_ONLY
    # A value `in_units` of the features is forgotten when a setting `changes_units`.
    in_units: bool = False
    changes_units: bool = False
    # Other settings that a new choice of this one sends back to their defaults.
    resets: tuple[str, ...] = ()
    # Other controls that could change this setting, and so are hidden with it.
    hides: tuple[str, ...] = ()

    def parse(self, text: str) -> Any:
        """The value that `text` stands for. A ValueError says what was expected instead."""
        raise NotImplementedError

    def format(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True, kw_only=True)
class Number(Parameter):
    """With a `span` it is a live slider, and without one a box to type in."""

    low: float
    high: float
    whole: bool = True
    span: Span | Callable[[Data], Span] | None = None
    # What a slider shows in place of 0, if that stands for no number.
    zero: str = ""

    def parse(self, text: str) -> float:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not self.low <= value <= self.high or (self.whole and not value.is_integer()):
            if self.whole:
                raise ValueError(f"a whole number from {self.low:,.0f} to {self.high:,.0f}")
            raise ValueError(f"a number from {self.low:g} to {self.high:g}")
        return int(value) if self.whole else value

    def format(self, value: float) -> str:
        return f"{value:.12g}"


@dataclass(frozen=True, kw_only=True)
class Choice(Parameter):
    """`options` maps the slugs that links use to the labels that people see."""

    options: Mapping[str, str]
    buttons: bool = False
    # The options that the other settings leave open. The first stands in for any that they do not.
    allowed: Callable[[Any], Iterable[str]] | None = None

    def parse(self, text: str) -> str:
        if text not in self.options:
            raise ValueError(f"one of {', '.join(self.options)}")
        return text


@dataclass(frozen=True)
class Switch(Parameter):
    def parse(self, text: str) -> bool:
        if text not in ("0", "1"):
            raise ValueError("0 or 1")
        return text == "1"

    def format(self, value: bool) -> str:
        return str(int(value))


@dataclass(frozen=True, kw_only=True)
class Coded(Parameter):
    """A value with a text form of its own and no standard control, such as a drawing."""

    read: Callable[[str], Any]
    write: Callable[[Any], str] = str

    def parse(self, text: str) -> Any:
        return self.read(text)

    def format(self, value: Any) -> str:
        return self.write(value)


def round_span(high: float, n_steps: int = 200, *, from_zero: bool = False) -> Span:
    """A range up to about `high`, in steps of 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(high / n_steps))
    step = float(f"{max(m for m in (1, 2, 5) if m * power <= high / n_steps * 1.001) * power:.0e}")
    return Span(0 if from_zero else step, float(f"{math.ceil(high / step) * step:.6g}"), step)
