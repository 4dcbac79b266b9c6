"""Minimise half the deviance plus the problem's penalty, by the proximal Newton method.

Each step solves the least-squares problem that agrees with the deviance to second order, with the
lasso's or ridge's own solvers, and is halved until the objective falls (Friedman, Hastie and
Tibshirani, 2010; Lee, Sun and Saunders, 2014). The KKT conditions are the lasso's, with y − mean as
the residual; a fit is returned only if it meets them.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from betahat._base import Array, ConvergenceError
from betahat._linalg import lapack
from betahat._solvers.lasso.optimality import TOLERANCE, violations
from betahat._solvers.lasso.solve import solve_near
from betahat._solvers.newton.loss import Loss
from betahat._solvers.problem import Problem, Start
from betahat._solvers.ridge.solve import Ridge

NEWTON_STEPS = 100  # a fit that exists takes about ten
SETTLED = 1e-5  # convergence is quadratic, so a step that moves no η by more is the last


class Iterate:
    """A point with the derivatives there, or several, one a row, with a column of penalties.

    A point holds its coordinates in the loss's free basis, and then its coefficients.
    """

    def __init__(self, problem: Problem, loss: Loss, penalty: Array | float, point: Array) -> None:
        self.penalty, self.point = penalty, point
        self.free, self.coef = free, coef = np.split(point, [loss.free_basis.shape[1]], axis=-1)
        self.fitted = free @ loss.free_basis.T + problem.design.times(coef)
        self.residual, self.curvature = loss.derivatives(self.fitted)
        bounds, shrinkage = penalty * problem.l1, penalty * problem.mix * problem.l2 * coef
        self.cost = np.vecdot(np.copysign(bounds, coef) + shrinkage / 2, coef)
        self.correlations = problem.design.correlate(self.residual) - shrinkage
        self.gap = np.abs(np.vecdot(np.copysign(bounds, coef) - self.correlations, coef))
        missed = violations(problem, bounds, coef, self.correlations)
        worst = np.hstack([missed, np.abs(self.residual @ loss.free_basis)]).max(-1, initial=0)
        # The fit's rounding error reaches the residual through the curvature.
        length, ones = np.sqrt(np.vecdot(self.residual, self.residual)), np.linalg.norm(loss.root)
        terms = ones + np.abs(coef) @ problem.norms + np.abs(free).sum(axis=-1)
        stiffness = np.sqrt(np.vecdot(self.curvature, self.curvature) / len(loss.y))
        self.optimal = worst <= TOLERANCE * (length + stiffness * terms)
        # One far row or one huge count makes that allowance too kind to all the other rows.
        self.exact = worst <= TOLERANCE * length
        self.noise = TOLERANCE * (length + stiffness * ones) * terms  # in the objective


def minimise(
    problem: Problem, loss: Loss, here: Iterate, watch: Callable[[Iterate], None] = lambda _: None
) -> Iterate:
    """The minimiser at the penalty of this guess. Every tenth iterate is shown to `watch`."""
    found, moved = None, np.inf
    for count in range(1, NEWTON_STEPS):
        found = here if here.optimal else found
        if here.exact or (here.optimal and moved <= SETTLED):
            break
        if count % 10 == 0:
            watch(here)
        step, value = _newton_step(problem, loss, here), loss.value(here.fitted) + here.cost
        for length in 0.5 ** np.arange(NEWTON_STEPS):
            with np.errstate(over="ignore", invalid="ignore"):  # a step may be far too long
                there = Iterate(problem, loss, here.penalty, here.point + length * step)
                if loss.value(there.fitted) + there.cost <= value * (1 + TOLERANCE) + here.noise:
                    break
        else:
            break
        moved = np.max(np.abs(there.fitted - here.fitted) / (loss.root + np.abs(here.fitted)))
        here = there
    if found is None:
        raise ConvergenceError(
            "Newton's method could not meet the optimality conditions in float64; "
            "use a larger penalty, or remove columns that are nearly dependent"
        )
    return found


def reweighted(problem: Problem, loss: Loss, curvature: Array) -> tuple[Problem, Array, Array]:
    """With the rows weighted and the free basis projected out; and that basis's Q and R."""
    root = np.sqrt(curvature)
    Q, R = np.linalg.qr(loss.free_basis * root[:, None])
    norms = problem.norms * float(np.sqrt(curvature.mean()))
    return replace(problem, design=problem.design.reweighted(root, Q), norms=norms), Q, R


def _newton_step(problem: Problem, loss: Loss, here: Iterate) -> Array:
    # A badly fitted row with no curvature would ask for an endless step. Overstating the curvature
    # shortens the steps, and does not move the point that they lead to.
    curvature = np.maximum(here.curvature, 1e-4 * np.abs(here.residual) / loss.root + 1e-200)
    model, Q, R = reweighted(problem, loss, curvature)
    penalty, root = float(here.penalty), np.sqrt(curvature)
    working = here.residual / root
    # With no penalty, solving for the step alone keeps its digits.
    origin = step = here.coef if penalty or problem.positive else 0 * here.coef
    y = model.design.times(origin) + working - Q @ (working @ Q)
    model = replace(model, y=y, y_norm=float(np.linalg.norm(y)))
    if step.size and (problem.positive or (penalty and problem.l1.any())):
        step = solve_near(model, penalty, origin) - origin
    elif step.size:
        step = Ridge(model).solve_near(Start(penalty, origin)) - origin
    return np.append(lapack.solve(R, (working - root * problem.design.times(step)) @ Q), step)
