"""Logs of a made-up project, laid out as the real tools write them.

A line that starts with `K|` has to be kept, and one that starts with `D|` has to be dropped.
"""

from typing import NamedTuple

NOISE = "".join(f"preparing step {number} of the build\n" for number in range(40))


class Sample(NamedTuple):
    text: str
    kept: list[str]
    dropped: list[str]


def _sample(marked: str) -> Sample:
    rows = [(row[:1], row[2:]) for row in marked.strip("\n").split("\n")]
    return Sample(
        NOISE + "\n".join(line for _, line in rows) + "\n",
        [line for mark, line in rows if mark == "K"],
        [line for mark, line in rows if mark == "D"],
    )


_MARKED = {
    "pytest": """
 |=========================== test session starts ============================
D|tests/test_cart.py ..FF                                               [100%]
 |================================= FAILURES =================================
K|________________________________ test_total ________________________________
 |
D|    def test_total_of_two_prices_in_euros():
K|>       assert total([1, 2]) == 3
K|E       assert 3.57 == 3
K|E        +  where 3.57 = total([1, 2])
 |
K|tests/test_cart.py:13: AssertionError
K|____________________________ TestFile.test_load ____________________________
K|shop/cart.py:11: in load
K|    return json.loads(text)
D|/usr/lib/python3.11/json/__init__.py:346: in loads
D|    return _default_decoder.decode(s)
K|E   json.decoder.JSONDecodeError: Expecting value
 |========================= short test summary info ==========================
D|FAILED tests/test_cart.py::test_total - assert 3.57 == 3
D|FAILED tests/test_cart.py::TestFile::test_load - json.decoder.JSONDecodeE...
K|======================= 2 failed, 2 passed in 0.06s ========================
""",
    "pytest, with only a list of namesakes": """
K|FAILED tests/test_cart.py::test_total - assert 3.57 == 3
K|FAILED tests/test_tax.py::test_total - KeyError: 'DE'
K|ERROR tests/test_db.py - ModuleNotFoundError: No module named 'db'
K|2 failed, 1 error in 75.03s (0:01:15)
""",
    "pytest, through tail and a cut": """
K|E       KeyError: 'sku'
K|... [2057 characters truncated] ...
K|tests/test_cart.py:27: KeyError
 |========================= short test summary info ==========================
K|FAILED tests/test_cart.py::test_sku - KeyError: 'sku'
K|1 failed in 0.03s
""",
    "unittest": """
K|FAIL: test_total (test_cart.Cart.test_total)
 |Traceback (most recent call last):
K|  File "/shop/test_cart.py", line 3, in test_total
K|AssertionError: Lists differ: [1, 2] != [1, 3]
K|Ran 3 tests in 0.001s
K|FAILED (failures=1)
""",
    "jest": """
K|FAIL src/cart.test.js
D|    ✓ is empty at first (2 ms)
D|    ✕ adds up (13 ms)
 |
K|  ● cart › adds up
 |
K|    expect(received).toBe(expected) // Object.is equality
 |
K|    Expected: 3
K|    Received: 6
 |
D|      3 |   const prices = [1, 2]; // in euros
K|    > 4 |   expect(total(prices)).toBe(3);
 |        |                         ^
 |
K|      at Object.toBe (src/cart.test.js:4:25)
D|      at run (node_modules/jest-circus/build/run.js:10:11)
 |
D|PASS src/tax.test.js
K|Test Suites: 1 failed, 1 passed, 2 total
K|Tests:       1 failed, 9 passed, 10 total
""",
    "vitest": """
D|     × has the right shape 2ms
 |⎯⎯⎯⎯⎯⎯⎯ Failed Tests 1 ⎯⎯⎯⎯⎯⎯⎯
K| FAIL  src/cart.test.js > cart > has the right shape
K|AssertionError: expected { b: 2 } to deeply equal { b: 3 }
K|-   "b": 3,
K|+   "b": 2,
K| ❯ src/cart.test.js:5:48
D|      4|   const cart = new Cart({ currency: 'EUR' });
 |⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯[1/1]⎯
K| Test Files  1 failed | 1 passed (2)
K|      Tests  1 failed | 9 passed (10)
""",
    "go test": """
K|tax/tax.go:2:8: "os" imported and not used
 |=== RUN   TestEmpty
D|    cart_test.go:3: a log line of a test that passes
 |--- PASS: TestEmpty (0.00s)
 |=== RUN   TestTotal
K|    cart_test.go:4: Total() = 1
K|        want 3
K|--- FAIL: TestTotal (0.00s)
 |=== RUN   TestFirst
K|--- FAIL: TestFirst (0.00s)
K|panic: runtime error: index out of range [0] with length 0
 |
 |goroutine 23 [running]:
D|\t/usr/local/go/src/testing/testing.go:1974 +0x232
 |example.com/shop/cart.Total(...)
K|\t/shop/cart/cart.go:2
K|FAIL\texample.com/shop/cart\t0.004s
K|FAIL\texample.com/shop/tax [build failed]
""",
    "cargo test": """
 |running 2 tests
D|test tests::adds ... FAILED
D|test tests::is_empty_at_first ... ok
K|---- tests::adds stdout ----
K|thread 'tests::adds' (2450) panicked at src/lib.rs:4:37:
K|assertion `left == right` failed
K|  left: 1
K| right: 3
 |stack backtrace:
D|   0: __rustc::rust_begin_unwind
D|             at /rustc/5980/library/std/src/panicking.rs:689:5
 |failures:
K|test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; finished in 0.07s
""",
    "cargo build": """
D|   Compiling shop v0.1.0 (/shop)
K|error[E0308]: mismatched types
K| --> src/lib.rs:3:18
 |  |
K|3 |  let s: String = 1;
K|  |         ------   ^ expected `String`, found integer
 |
D|For more information about this error, try `rustc --explain E0308`.
K|error: could not compile `shop` (lib) due to 1 previous error
""",
    "tsc": """
K|src/a.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.
K|src/a.ts:4:3 - error TS2345: Argument of type 'A' is not assignable to type 'B'.
K|  The types of 'id.v' are incompatible between these types.
 |
D|4 addToCart(order, { quantity: 2 });
K|Found 2 errors in the same file, starting at: src/a.ts:1
""",
    "eslint": """
K|/shop/src/cart.js
K|  1:7   warning  'unused' is assigned a value but never used  no-unused-vars
K|  3:37  error    'missing' is not defined                     no-undef
 |
K|/shop/src/tax.js
K|  3:37  error    'missing' is not defined                     no-undef
K|✖ 3 problems (2 errors, 1 warning)
""",
    "ruff, then mypy, under make": """
K|F401 [*] `os` imported but unused
K| --> shop/cart.py:2:8
 |  |
D|2 | import os, sys, collections
 |
K|unused-variable: Local variable `tax` is assigned to but never used
K| --> shop/cart.py:6:5
 |
K|shop/tax.py:15:24: F821 Undefined name `missing`
K|Found 3 errors.
K|shop/cart.py:7: error: Incompatible return value type (got "float", expected
K|"int")  [return-value]
K|shop/cart.py:7: note: Did you mean to round it?
K|Found 1 error in 1 file (checked 2 source files)
K|make: *** [Makefile:9: test] Error 1
""",
    "npm": """
D|npm warn deprecated left-pad@1.0.0: use String.prototype.padStart()
K|npm error code ERESOLVE
K|npm error Found: react@17.0.2
K|npm error peer react@"^18.2.0" from react-dom@18.2.0
D|npm error A complete log of this run can be found in: /home/ada/.npm/_logs/debug-0.log
""",
    "pip": """
D|Collecting requests==2.31.0
K|ERROR: Cannot install idna<2 and requests==2.31.0 because of conflicting dependencies.
 |
 |The conflict is caused by:
K|    requests 2.31.0 depends on idna<4 and >=2.5
 |
 |To fix this you could try to:
D|1. loosen the range of package versions you've specified
""",
    "pip, building a package": """
K|  error: subprocess-exited-with-error
K|  × Getting requirements to build wheel did not run successfully.
 |      Traceback (most recent call last):
D|        File "/shop/.venv/lib/python3.11/site-packages/setuptools/build_meta.py", line 317
D|          exec(code, locals())
K|      ModuleNotFoundError: No module named 'gone'
""",
    "an indented traceback": """
 |    Traceback (most recent call last):
K|      File "/shop/cart.py", line 3, in total
K|    shop.errors.OutOfStock: sku 12
"""
    + " |\n |done\n" * 20,
    "a runner's prefix": """
K|[CI/test-1]   | shop/cart.py:7: error: Name "tax" is not defined  [name-defined]
K|[CI/test-1]   | Found 1 error in 1 file (checked 2 source files)
K|[CI/test-1] 🏁  Job failed
""",
    "a pass, then an unknown tool's failure": """
K|12 passed in 0.03s
K|link check failed for docs/index.md
K|  -> docs/gone.md
""",
}
FAILING = {name: _sample(marked) for name, marked in _MARKED.items()}
