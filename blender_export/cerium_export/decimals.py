"""Writes arrays as decimal text, a digit of every number at a time.

Formatting the numbers one by one would take longer than all the rest of the export.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# Numbers must be smaller than this, so that their digits fit an integer.
LARGEST = 1e15
_MOST_DIGITS = 15


def lines(rows: NDArray[Any], places: int) -> str:
    """A line for each row, rounded to `places`, with no zero that is not needed."""
    sizes = np.abs(rows.ravel())
    whole_digits = len(str(int(sizes.max()) + 1))
    places = max(0, min(places, _MOST_DIGITS - whole_digits))
    rest = np.rint(sizes * 10.0**places).astype(np.int64)
    is_negative = (rows.ravel() < 0) & (rest > 0)

    # Each number's characters from right to left. A character that is left out is 0.
    ends = [ord(" ")] * (rows.shape[1] - 1) + [ord("\n")]
    columns = [np.tile(np.array(ends, np.uint8), len(rows))]
    has_fraction = np.zeros(len(rest), bool)
    for power in range(-places, whole_digits):
        higher = rest // 10
        digit = (rest - higher * 10).astype(np.uint8)
        if power < 0:
            has_fraction |= digit > 0
            columns.append((digit + ord("0")) * has_fraction)
        elif power == 0:
            columns += [has_fraction * np.uint8(ord(".")), digit + ord("0")]
        else:
            columns.append((digit + ord("0")) * (rest > 0))
        rest = higher
    columns.append(is_negative * np.uint8(ord("-")))
    return np.stack(columns[::-1], axis=1).tobytes().translate(None, b"\0").decode()
