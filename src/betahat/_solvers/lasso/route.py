"""Choose how to solve a lasso or elastic net, and return only what is certified.

`copies` of a column are merged first. A narrow lasso is then solved whole, as is a non-negative fit
with no ℓ₁ term. The rest go a `working_set` of columns at a time, by the first method that applies:

| Working set | Method | If `optimality` does not certify it |
|---|---|---|
| sparse, and large | `projected_cg` | the rows below if it fits dense, or else a `LOOSE_GAP` |
| elastic net | `block_pivoting` | `active_set` |
| lasso | `homotopy` | `active_set` |

A dense path that grows `CROWDED` goes on by `projected_cg` on all its columns, if they are well
conditioned. Last, where a lasso has many solutions, `least_norm` picks the shortest.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from betahat._base import Array, ConvergenceError, Index
from betahat._design.dense import DenseDesign
from betahat._linalg.rank import find_echelon
from betahat._linalg.triangular import well_conditioned
from betahat._solvers.lasso.active_set import solve_active_set
from betahat._solvers.lasso.block_pivoting import solve_block_pivoting
from betahat._solvers.lasso.copies import Copies, find_copies
from betahat._solvers.lasso.homotopy import Homotopy
from betahat._solvers.lasso.least_norm import shortest_solutions
from betahat._solvers.lasso.optimality import NOISE, TOLERANCE, Certificate, certify
from betahat._solvers.lasso.projected_cg import ProjectedCG
from betahat._solvers.lasso.working_set import Batch, follow_path
from betahat._solvers.problem import Problem, Solution, Start

NARROW = 400  # up to this many columns, a working set would not pay
FEW_ROWS = 500  # with no more, a sparse working set is cheap to solve dense
GRAM_COLUMNS = 1500  # the most sparse columns whose dense Gram matrix is formed
WORKING_ENTRIES = 2500**2  # the most that a sparse working set may take when it is made dense
FILLED_ENTRIES = 5000**2  # and the most for one that is well filled, and so is large already
CROWDED = 0.2  # of the columns: with more active, a knot costs nearly a pass over all of them
QUICK_EIGENVALUE = 0.05  # if the correlation matrix has none less, conjugate gradients are quick
AT_ONCE = 32  # penalties, which make a dense product several times quicker for each
LOOSE_GAP = 1e-7  # the most that is ever accepted, where rounding level is out of reach
BUDGETS = [200 * 2**doublings for doublings in range(11)]  # products, at each look at the gap
OUT_OF_REACH = 6000  # products, after which rounding level is taken to be so


def solve_lasso(problem: Problem, penalties: Array, start: Start) -> Iterator[Solution]:
    """The solutions at descending penalties, a few at a time.

    A penalty of zero, which only a sign constraint brings here, is never passed beside others.
    """
    if not problem.norms.any():
        nothing = np.zeros(len(penalties))
        yield Solution.of(penalties, np.arange(0), np.empty((len(penalties), 0)), nothing, nothing)
        return
    if not penalties[-1]:
        # Non-negative least squares is the end of any lasso's path. With these weights, copies of
        # a column share their coefficient as the least norm requires.
        problem = replace(problem, l1=np.sqrt(problem.l2), mix=0.0)
    # Non-negative ridge has no ℓ₁ term, by which to compare or to screen columns.
    with_y, has_l1 = problem.design.correlate(problem.y), problem.l1.all()
    copies = find_copies(problem, with_y) if has_l1 else Copies(problem)
    if copies.merged is not problem:
        problem, start = copies.merged, Start(start.penalty, copies.merge(start.coef))
        with_y = problem.design.correlate(problem.y)
    width = len(problem.norms)
    if not (has_l1 and penalties[-1]) or (width <= NARROW and not problem.mix):
        problem = without_rounding(as_dense(problem), penalties[-1])
        batches = iter([(np.arange(width), solve_dense(problem, penalties, start))])
    else:
        batches = _solve_wide(problem, penalties, start, with_y)
    for columns, batch in batches:
        yield copies.share(shortest_solutions(columns, batch))


def solve_near(problem: Problem, penalty: float, guess: Array) -> Array:
    """The solution at one penalty, from a guess that need not be on the path."""
    penalties, start = np.array([penalty]), Start(np.inf, guess)
    if not _iterates(problem):
        problem = as_dense(problem)
        coef = solve_block_pivoting(problem, penalties, start, refine=False).ravel()
        return solve_active_set(problem, penalty, guess) if np.isnan(coef).any() else coef
    return solve_iteratively(problem, penalties, start).coefs.ravel()


def _solve_wide(
    problem: Problem, penalties: Array, start: Start, with_y: Array
) -> Iterator[tuple[Index, Batch]]:
    """By working sets, unless these grow crowded and the whole design is well conditioned."""
    rows, width = problem.design.shape
    may_iterate = not problem.design.sparse and NARROW < width < rows
    for columns, batch in follow_path(problem, penalties, start, with_y, _solve_working_set):
        yield columns, batch
        penalties = penalties[len(batch.penalties) :]
        if may_iterate and len(penalties) and len(batch.kept) > CROWDED * width:
            if well_conditioned(gram := problem.design.gram(), QUICK_EIGENVALUE):
                here = Start(batch.penalties[-1], np.zeros(width))
                here.coef[columns] = batch.coefs[-1]
                yield from _solve_crowded(problem, penalties, here, gram)
                return
            may_iterate = False


def _solve_crowded(
    problem: Problem, penalties: Array, start: Start, gram: Array
) -> Iterator[tuple[Index, Batch]]:
    for first in range(0, len(penalties), AT_ONCE):
        batch = _iterate(problem, penalties[first : first + AT_ONCE], start, gram)
        yield np.arange(len(gram)), replace(batch, independent=True)
        start = Start(batch.penalties[-1], batch.coefs[-1])


def _solve_working_set(problem: Problem, penalties: Array, start: Start) -> Batch:
    # Iteration that has failed on one working set would fail on the next, which is much alike.
    if not _iterates(problem) or (start.dense and _keeps_rows(problem)):
        return solve_dense(_densified(problem), penalties, start)
    return solve_iteratively(problem, penalties, start.uncached if start.dense else start)


def _iterates(problem: Problem) -> bool:
    return problem.design.sparse and (len(problem.y) > FEW_ROWS or not _fits_dense(problem))


def solve_dense(problem: Problem, penalties: Array, start: Start) -> Batch:
    if problem.mix:
        coefs, basis = solve_block_pivoting(problem, penalties, start), None
    else:
        homotopy = Homotopy(problem, start)
        is_guess = start.penalty == np.inf and start.coef.any()
        lost_dependent_columns = len(homotopy.active) < np.count_nonzero(start.coef)
        if is_guess or lost_dependent_columns:  # the start is not a point of the path
            homotopy = Homotopy(problem, Start.cold(problem))
        coefs = homotopy.follow(penalties)
        support, basis = homotopy.support()
    certificate = certify(problem, penalties, coefs)
    if not certificate.optimal.all():
        certificate, basis = repair(problem, penalties, coefs, certificate, start.coef), None
    if basis is None or not coefs[-1, support].all():
        support, basis = np.flatnonzero(coefs[-1]), None
    return Batch(problem, penalties, coefs, certificate, True, support, basis)


def repair(
    problem: Problem, penalties: Array, coefs: Array, certificate: Certificate, start: Array
) -> Certificate:
    """Mend, in place, the rows that are not optimal, each from itself or from the one before."""
    for i in np.flatnonzero(~certificate.optimal):
        nearby = coefs[i] if certificate.near[i] else coefs[i - 1] if i else start
        coefs[i] = solve_active_set(problem, penalties[i], nearby)
    certificate = certify(problem, penalties, coefs)
    # Huge coefficients that cancel can meet the conditions to rounding, and yet be far off.
    if not ((certificate.violations <= TOLERANCE) & (certificate.gaps <= LOOSE_GAP)).all():
        raise ConvergenceError(
            "the optimality conditions could not be met in float64; "
            "use a larger penalty, or remove columns that are nearly dependent"
        )
    return certificate


def solve_iteratively(problem: Problem, penalties: Array, start: Start) -> Batch:
    design, width = problem.design, len(problem.norms)
    # An entry of a dense product costs about a tenth of an entry of a sparse one.
    use_gram = width <= GRAM_COLUMNS and width**2 < 20 * design.stored
    return _iterate(problem, penalties, start, design.gram(start.cache) if use_gram else None)


def _iterate(problem: Problem, penalties: Array, start: Start, gram: Array | None) -> Batch:
    """Until the solutions are certified, or until a direct solve would be cheaper."""
    width = len(problem.norms)
    iteration = ProjectedCG(problem, penalties, start.coef, gram)
    for budget in BUDGETS:
        coefs = iteration.advance(budget)
        certificate = certify(problem, penalties, coefs)
        good_enough = budget > OUT_OF_REACH and certificate.gaps.max() <= LOOSE_GAP
        if certificate.optimal.all() or good_enough:
            break
        if _keeps_rows(problem):  # a product then costs about as much as a knot
            return solve_dense(_densified(problem), penalties, start.uncached)
        if budget > width and _fits_dense(problem):  # this costs about one product a column
            coefs = solve_dense(problem.compressed(), penalties, start.uncached).coefs
            certificate = certify(problem, penalties, coefs)
            break
    if not certificate.gaps.max() <= LOOSE_GAP:
        raise ConvergenceError(
            f"with {np.count_nonzero(coefs[-1])} active columns, the duality gap did not "
            f"fall to {LOOSE_GAP:g}; use a larger penalty, or an l1_ratio below 1"
        )
    kept = np.flatnonzero(coefs[-1]) if gram is None else np.arange(width)
    return Batch(problem, penalties, coefs, certificate, False, kept, gram)


def _keeps_rows(problem: Problem) -> bool:
    """Whether to make it dense uncompressed, so that a basis can pass to the next working set."""
    rows, width = problem.design.shape
    return problem.design.is_filled and rows * width <= FILLED_ENTRIES


def _fits_dense(problem: Problem) -> bool:
    """Once its rows are compressed."""
    rows, width = problem.design.shape
    return min(rows, width) * width <= WORKING_ENTRIES


def as_dense(problem: Problem) -> Problem:
    if not problem.design.sparse:
        return problem
    if not _fits_dense(problem):
        raise ValueError(
            "this sparse X is too large for a fit that follows every knot, or has a sign "
            "constraint and no ℓ₁ term; use lasso_path, with positive penalties"
        )
    return problem.compressed() if len(problem.y) > FEW_ROWS else _densified(problem)


def _densified(problem: Problem) -> Problem:
    return replace(problem, design=DenseDesign(problem.design.dense()))


def without_rounding(problem: Problem, penalty: float) -> Problem:
    """Make dependence exact, if the penalty is so small that it would fit the columns' rounding."""
    norms, rounding = problem.norms, problem.rounding
    exposed = (rounding > NOISE) & (penalty * problem.l1 < rounding * norms * problem.y_norm)
    if len(problem.y) <= len(norms) or not exposed.any():
        return problem
    X = problem.design.dense().copy()
    echelon = find_echelon(X, norms, rounding, norms)
    X[:, echelon.dependent] = X[:, echelon.basis] @ echelon.combination
    return replace(problem, design=DenseDesign(X))
