"""The guard against 32-bit overflow, in the browser's NumPy and against Python's own semantics."""

import ast

import pytest

from sitegen.pyodide import integers

SET_UP = "import numpy as np\nx = np.arange(1, 41)\nbig = x * 50_000_000\n"
WRAPS = [
    "np.vander(x, 7)",
    "np.vander(list(range(1, 41)), N=7)",
    "from numpy import vander as powers; powers(x, 7)",
    "x[:, None] ** np.arange(7)",
    "2 ** x",
    "1 << x",
    "big + big",
    "-big - big",
    "(big * 2).mean()",
    "big @ x",
    "big.dot(x)",
    "big.sum()",
    "x.cumprod()",
    "np.prod(range(1, 15))",
    "np.power(10, 12)",
    "np.square(big)",
    "np.multiply.outer(big, x)",
    "np.polyval([1, 0, 0, 0, 0, 0, 0], x)",
    "np.linalg.matrix_power([[9, 9], [9, 9]], 9)",
    "np.array([3e9]).astype(int)",
    "np.array([3e9]).astype('int')",
    "np.full(2, 3e9, dtype=np.intp)",
    "np.multiply(big, big, out=big)",
    "x **= 6",
    "x[np.argmax(x) :] *= 10**8",
    "total = 10**9; total *= x[-1]",
    "[value**6 for value in x]",
]
FITS = [
    "np.vander(x, 6)",
    "np.vander(x * 1.0, 7)",
    "np.vander(np.arange(1, 41, dtype=np.int64), 7)",
    "x.astype(float) ** 6",
    "big.mean()",
    "np.bincount(x % 3 + 1).sum(axis=0)",
    "np.repeat(x, x + 1).cumsum()",
    "np.add.reduceat(x, [0, 5])",
    "np.multiply(x, 10**5, out=x)",
    "np.array(x > 3, dtype=int) @ x",
    "np.sum(x, dtype=int, where=x > 3)",
    "40**20",
]


def test_in_the_browser_code_stops_just_where_an_integer_would_wrap(run_in_browser):
    ends = {code: run_in_browser(code=SET_UP + code)[-1] for code in WRAPS + FITS}
    said = {code: end["text"].split(".")[0] for code, end in ends.items()}
    wanted = dict.fromkeys(WRAPS, "Line 4 would give a wrong number")
    assert said == wanted | dict.fromkeys(FITS, "Finished")


@pytest.mark.parametrize(
    "code",
    [
        "a = [1]; result = a; a += [2]; a *= 2",
        "a = np.ones(3, np.int32); result = a[1:]; a[1:] *= 5; a -= 1",
        "a = np.eye(2); a[:, 0] += 1; a @= a; a /= 2; result = a",
        "keys = iter('ab'); result = {'a': 1, 'b': 1}; result[next(keys)] += 1",
        "class A:\n    n = 1\n    n += 1\nA.n **= 3; result = A.n",
        "def f():\n    global result\n    result += 1\nresult = 1; f()",
        "class A(list):\n    def size(self): return super().__len__() + 1\nresult = A().size()",
        "def f(a): return eval('a') + len(locals())\nresult = f(1)",
        "result = []\ndef sum(a): result.append(a); return np.int32(a)\nsum(1)",
        "match 1 + 2j:\n    case 1 + 2j: result = 2 * 3",
        "result = np.array(np.random.default_rng(0).integers(9, size=3), np.int32) + 1",
    ],
)
def test_guarded_code_means_what_it_did(code):
    plain, guarded = {}, dict(integers.HELPERS)
    code = f"import numpy as np\n{code}"
    exec(code, plain)
    exec(compile(integers.guarded(ast.parse(code)), "<test>", "exec"), guarded)
    assert repr(guarded["result"]) == repr(plain["result"])
