"""Terms, and the relations between them, in scientific text."""

from os import PathLike
from typing import TYPE_CHECKING

from scirel.core.errors import ScirelError

if TYPE_CHECKING:
    from scirel.inference.model import Model

__all__ = ["ScirelError", "load"]


def load(directory: str | PathLike[str], device: str = "cpu") -> "Model":  # noqa: UP037 (for inspect.signature)
    """Load the saved model in `directory`. `device` is a torch device, such as `cuda`."""
    from scirel.inference.model import Model  # not at the top, since every command imports this module

    return Model(directory, device)
