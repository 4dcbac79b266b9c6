"""Choose among the methods, from three numbers: all that a solver knows of how X is stored.

A design is *thin* if it stores fewer entries than an array would. Its products are then cheap, and
making it an array may not be.

| Problem | An array, or thin and small | Thin and large |
|---|---|---|
| lasso | `homotopy` | `projected_cg` |
| elastic net | `block_pivoting` | `projected_cg` |
| ridge | `cholesky` for one penalty, or else `spectrum` | `conjugate_gradients` |
| a family's deviance | `lockstep` | `iteration`, which calls on the rows above |
"""

from __future__ import annotations

from typing import NamedTuple

from betahat._design.interface import FILLED

NARROW = 400  # up to this many columns, a working set would not pay
FEW_ROWS = 500  # with no more, a thin design is cheap to make an array of
DENSE_ENTRIES = 2**22  # the most that a whole thin design may take as an array
WORKING_ENTRIES = 2500**2  # the same for a working set, once its rows are compressed
FILLED_ENTRIES = 5000**2  # and for one that is well filled, and so is large already
# A thin design is factored through a square array as large as its shorter side: by choice up to
# the first size, for a long path up to the second, and at need up to the third.
QUICK_SIDE, PATH_SIDE, FEASIBLE_SIDE = 1000, 1500, 4000
LONG_PATH = 20  # penalties
LOCKSTEP_COLUMNS = 500
TINY, TINY_SYSTEM = 2**13, 25  # entries, and columns if all may be active


class Route(NamedTuple):
    screens: bool  # an ℓ₁ path goes by working sets
    iterates: bool  # and by `projected_cg`,
    forms_gram: bool  # whose products are with XᵀX
    keeps_rows: bool  # if that fails, it is quick as an array, whose basis can then be passed on
    compresses: bool  # or else its rows are compressed first
    is_direct_feasible: bool  # even so, there may be no room
    is_array_cheap: bool  # with all its rows
    factors: bool  # ridge is solved directly,
    can_factor: bool  # or could be, if iteration stalled
    locksteps: bool  # Newton's method works on XᵀWX,
    lanes: int  # for this many fits or penalties at once, since calls cost as much as arithmetic


def choose_route(
    rows: int, width: int, stored: int, has_ridge: bool = True, penalties: int = 1
) -> Route:
    entries, side = rows * width, min(rows, width)
    is_array = stored >= entries
    feasible = is_array or side * width <= WORKING_ENTRIES
    is_plain_lasso = is_array and not has_ridge  # which has fewer active columns than rows
    is_tiny = entries <= TINY and (width <= TINY_SYSTEM or not has_ridge)
    return Route(
        screens=width > NARROW,
        iterates=not is_array and (rows > FEW_ROWS or not feasible),
        # An entry of an array's product costs about a tenth of a thin design's.
        forms_gram=width <= 1.5 * QUICK_SIDE and width**2 < 20 * stored,
        keeps_rows=stored > FILLED * entries and entries <= FILLED_ENTRIES,
        compresses=not is_array and rows > FEW_ROWS,
        is_direct_feasible=feasible,
        is_array_cheap=is_array or entries <= DENSE_ENTRIES,
        factors=is_array or side <= (QUICK_SIDE if penalties < LONG_PATH else PATH_SIDE),
        can_factor=is_array or side <= FEASIBLE_SIDE,
        locksteps=width <= LOCKSTEP_COLUMNS or (is_array and width <= 2 * rows) or is_plain_lasso,
        lanes=30 if is_tiny else 4 if width <= NARROW / 2 else 1,
    )
