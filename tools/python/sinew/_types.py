"""What the options take."""

import os
from collections.abc import Callable, Mapping, Sequence

from ._arrays import Skeleton

File = str | os.PathLike[str]
Files = File | Sequence[File]
Words = str | Sequence[str]
Pairs = Mapping[str, float | File | tuple[float, float]] | Words
Bones = File | Skeleton

Progress = Callable[[str, float], bool | None]
"""Told each stage as it begins, and a rough share of the job that is done. It returns False to cancel."""
