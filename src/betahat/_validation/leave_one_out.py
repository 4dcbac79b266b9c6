"""Ridge's leave-one-out and generalised cross-validation errors, without refitting.

By the leave-one-out identity, a row's held-out residual is its residual divided by 1 − leverage,
here called its `complement`. Both are a part that least squares leaves, plus a part that the
penalty adds. Where the first is zero it is set to exactly zero, so the ratio keeps its digits
however small the penalty is.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from betahat._base import EPS, Array, Index
from betahat._design.rows import Rows
from betahat._linalg.blocks import parts
from betahat._model.model import Model
from betahat._model.settings import Settings
from betahat._solvers.ridge.spectrum import Spectrum
from betahat._solvers.route import LONG_PATH, choose_route
from betahat._validation.k_fold import HeldOut, Scores
from betahat._validation.refits import refitted_residuals

LEAST_COMPLEMENT = 1e-4  # one this far below its largest term has lost too many digits
MOST_REFITS = 10  # up to this many such rows are simply refitted
NEGLIGIBLE = 1e-100  # a penalty this far below every squared singular value is as good as zero


def leave_one_out(rows: Rows, settings: Settings, gcv: bool) -> LeaveOneOut | None:
    """None if the design is too large to factor, or is tall and ten folds would be far quicker."""
    height, width = rows.shape
    route = choose_route(height, width, rows.design.stored, penalties=LONG_PATH)
    if height > width and not (route.factors or gcv):
        return None
    model = Model(rows, settings, condense=False)
    spectrum = model.ridge.spectrum
    return None if spectrum is None else LeaveOneOut(rows, model, spectrum, gcv)


class LeaveOneOut:
    """Scores any penalties, from one factorisation."""

    def __init__(self, rows: Rows, model: Model, spectrum: Spectrum, gcv: bool) -> None:
        self.rows, self._model, self.spectrum, self.gcv = rows, model, spectrum, gcv
        self.prepared, self.root = model.prepared, model.prepared.centred.root
        self.share = self.root**2 / self.prepared.centred.weight
        self.free = self.prepared.free_basis
        self.residual_df = len(self.share) - self.free.shape[1] - len(spectrum.singular)

    def model(self) -> Model:
        return self._model

    def score(self, lams: Array) -> Scores:
        if not lams[-1] and (plain := self._without_factors()) is not self:
            pieces = [self.score(lams[:-1])] if len(lams) > 1 else []
            pieces.append(plain.score(lams[-1:]))
            return Scores(*np.hstack([(at.mean, at.se) for at in pieces]))
        size = self.prepared.problem.y_norm / np.sqrt(self.prepared.centred.weight) or 1.0
        shares, means, spreads = [], [], []
        for rows, errors in self._residuals(lams):
            share = self.share[rows]
            errors *= 1 / (size * self.root[rows, None])
            np.square(errors, out=errors)
            shares.append(share.sum())
            means.append(share @ errors / (shares[-1] or 1.0))
            errors -= means[-1]
            spreads.append(share @ np.square(errors, out=errors))
        mean = np.dot(shares, means)
        spread = np.sum(spreads, axis=0) + np.dot(shares, (means - mean) ** 2)
        return Scores(mean * size**2, np.sqrt(spread / (len(self.share) - 1)) * size**2)

    def held_out(self, lam: float) -> HeldOut:
        """The n refits are never made, so the fit to all the rows stands for each."""
        lams, residuals = np.array([lam]), np.empty(len(self.share))
        for rows, block in (self if lam else self._without_factors())._residuals(lams):
            residuals[rows] = block[:, 0] / self.root[rows]
        everyone = np.arange(len(residuals))
        return HeldOut(everyone, self.rows.y - residuals, 0 * everyone, self._model.solve(lams))

    def overrules_most(self, lam: float) -> bool:
        """Never said: single rows' errors are too noisy to vote, and all keep the same scale."""
        return False

    def _without_factors(self) -> LeaveOneOut:
        """For λ = 0, since least squares' choice among ties does not depend on them."""
        if self._model.settings.factors is None:
            return self
        settings = replace(self._model.settings, factors=None)
        return leave_one_out(self.rows, settings, self.gcv) or self

    def _residuals(self, lams: Array) -> Iterator[tuple[Index | slice, Array]]:
        """Blocks of weighted held-out residuals, one row each and one column a penalty."""
        spectrum, y = self.spectrum, self.prepared.problem.y
        singular, everyone = spectrum.singular[:, None], np.arange(len(y))
        floor = singular.min(initial=1.0) * NEGLIGIBLE**0.5
        with np.errstate(over="ignore"):  # λ / (s² + λ): the part of a direction left unfitted
            roots = np.maximum(np.sqrt(lams * self.prepared.per_lam), floor)
            unfitted = 1 / (1 + (singular / roots) ** 2)
        components, largest = (
            unfitted * spectrum.projected[:, None],
            unfitted.max(axis=0, initial=0),
        )
        mean_complement = (self.residual_df + unfitted.sum(axis=0)) / len(y)
        if self.gcv and not mean_complement.all():
            raise ValueError("GCV is undefined, because the unpenalised columns fit every row")
        doubtful = []
        for part, left in self._left(len(lams)):
            residuals = left @ components
            if self.residual_df:
                residuals += (y[part] - left @ spectrum.projected)[:, None]
            if self.gcv:
                yield part, residuals / mean_complement
                continue
            squares = np.square(left)
            complement = squares @ unfitted
            if self.residual_df:
                leverage = np.sum(self.free[part] ** 2, axis=1) + squares.sum(axis=1)
                complement += (1 - leverage)[:, None]
            sound = (complement > LEAST_COMPLEMENT * (1 if self.residual_df else largest)).all(
                axis=1
            )
            if sound.all():
                yield part, np.divide(residuals, complement, out=residuals)
            else:
                yield everyone[part][sound], residuals[sound] / complement[sound]
                doubtful += everyone[part][~sound].tolist()
        rows = np.array(doubtful, dtype=np.intp)
        if self.residual_df and len(rows) > MOST_REFITS:
            left, residual, base = self._without_cancellation(rows)
            complement = base[:, None] + left**2 @ unfitted
            sound = (complement > LEAST_COMPLEMENT * largest).all(axis=1)
            sound &= (base == 0) | (base > LEAST_COMPLEMENT**3)
            yield rows[sound], (residual[:, None] + left @ components)[sound] / complement[sound]
            rows = rows[~sound]
        if rows.size:
            yield rows, refitted_residuals(self.rows, self._model, rows, lams)

    def _left(self, width: int = 0) -> Iterator[tuple[slice, Array]]:
        """The left singular vectors, in blocks of rows."""
        left, right = self.spectrum.left, self.spectrum.right
        if left is not None:
            return ((part, left[part]) for part in parts(len(left), max(left.shape[1], width)))
        assert right is not None
        return self.prepared.problem.design.row_products(right / self.spectrum.singular, width)

    def _without_cancellation(self, rows: Index) -> tuple[Array, Array, Array]:
        """These rows of U, with their least-squares residuals and complements.

        1 − h of row i is the squared length of column i of I − H. Its entries on the other rows
        give h(1 − h) as a sum of squares.
        """
        spectrum, y = self.spectrum, self.prepared.problem.y
        left = np.vstack(
            [
                block[rows[(rows >= part.start) & (rows < part.stop)] - part.start]
                for part, block in self._left()
            ]
        )
        own = np.hstack([self.free[rows], left])
        product, residual = np.zeros((2, len(rows)))
        for part, block in self._left(len(rows)):
            hat = own @ np.hstack([self.free[part], block]).T
            hat[rows[:, None] == np.arange(len(y))[part]] = 0
            product += np.sum(hat**2, axis=1)
            residual -= hat @ (y[part] - block @ spectrum.projected)
        leverage = np.sum(own**2, axis=1)
        # The two ways of finding h(1 − h) differ by the rounding error in an entry of H.
        noise = np.abs(leverage * (1 - leverage) - product).max() + EPS
        if spectrum.is_squared:  # they miss a tilt of U, which cross-products make the larger error
            noise += EPS * spectrum.singular.max(initial=0) / spectrum.singular.min(initial=np.inf)
        exact = product < (16 * noise) ** 2
        return left, np.where(exact, 0, residual / leverage), np.where(exact, 0, product / leverage)
