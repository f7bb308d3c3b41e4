import pytest

from inspector.core.reducers import narrow

FILLER = [f"# remark number {number}, about nothing" for number in range(60)] + [""]
STEPS = [f"        total = step(total, {number})" for number in range(20)]
CART = [
    *FILLER,
    "class Cart:",
    "    def pay(",
    "        self, total",
    "    ) -> int:",
    *STEPS,
    "",
    "    def clear(self):",
    "        self.items = []",
]


def kept(lines, edited=(), mentioned=(), first_line=1):
    rows = narrow(lines, first_line, edited, set(mentioned)).split("\n")
    numbered = [row.split("\t", 1) for row in rows if not row.startswith("[…")]
    assert all(lines[int(number) - first_line] == line for number, line in numbered)
    return [line for _, line in numbered]


def test_keeps_an_edit_with_context_and_the_heads_around_it():
    found = kept(CART, ["step(total, 10)\r\n        total"], first_line=200)
    assert found == [*CART[61:65], *STEPS[7:15]]


def test_finds_an_edit_that_overlaps_an_earlier_one():
    assert STEPS[10] in kept(CART, [f"{STEPS[10]}\n        added_since()"])


@pytest.mark.parametrize(
    "definition",
    [
        "@cache\ndef tax(price):\n    return price",
        "tax = {\n    'DE': 19,\n}",
        "/** Gross. */\nexport const tax = (price) => {\n  return price;\n};",
        "export async function tax(\n  price: number,\n): Promise<number> {\n  return price;\n}",
        "func (c *Cart) tax() int {\n\treturn 1\n}",
        "pub(crate) fn tax<T>(price: T) -> T {\n    price\n}",
        "static int *tax(int price)\n{\n    return 0;\n}",
        "class Cart {\n  private tax(price: number): number {\n    return price;\n  }",
        "def tax\n  19\nend",
        ".tax {\n  color: red;\n}",
    ],
)
def test_keeps_the_definition_of_a_mentioned_name(definition):
    lines = definition.split("\n")
    assert kept([*FILLER, *lines, "", "other(tax(1))", *FILLER], mentioned=["tax"]) == lines


def test_a_name_that_is_everywhere_keeps_nothing():
    assert kept(CART, mentioned=["total", "step", "self", "clear"]) == ["class Cart:", *CART[-2:]]


def test_a_class_that_fills_the_file_is_kept_in_outline():
    found = kept(CART[61:], mentioned=["Cart"])
    assert "    def clear(self):" in found
    assert STEPS[10] not in found


def test_leaves_a_read_with_nothing_to_go_by():
    assert narrow(CART, 1, ["not in this file", ""], {"unknown"}) is None
    assert narrow(CART, -len(CART), [STEPS[3]], set()) is None
