"""The demo's project: a small web shop, and what its tools print."""

import random

from inspector.core.model import Json

_NOUNS = ("order", "invoice", "refund", "coupon", "address", "payment", "parcel", "customer")
_VERBS = ("load", "validate", "price", "store", "cancel", "export", "merge", "audit")

MEMORY = """\
# Fernway shop

A storefront in TypeScript. Prices are integers, in cents.

## Working here
- Use pnpm for all dependencies.
- We lint with ESLint.
- Tests sit beside the code, as `*.test.ts`.
- Round once per order, never per line.

## Glossary
""" + "".join(
    f"- To {verb} one {noun}, call `{verb}{noun.title()}`; it records the event `{noun}.{verb}`.\n"
    for noun in _NOUNS
    for verb in _VERBS
)

CART = """\
import { db } from "./db";
import { type Country, rates } from "./rates";

export interface Line {
  sku: string;
  cents: number;
  quantity: number;
}

const TAX = 0.19;

export function subtotal(lines: Line[]): number {
  return lines.reduce((sum, line) => sum + line.cents * line.quantity, 0);
}

// Shipping is free from 50 euros, before tax.
export function shipping(lines: Line[]): number {
  return subtotal(lines) >= 5000 ? 0 : 490;
}

export function total(lines: Line[], country: Country): number {
  const net = subtotal(lines) + shipping(lines);
  return Math.round(net * (1 + TAX));
}
"""

SCHEMA = """\
CREATE TABLE orders (
  id BIGINT PRIMARY KEY,
  country CHAR(2) NOT NULL,
  total_cents INTEGER NOT NULL
);
"""


def _module(subject: str, functions: int) -> str:
    chance, parts = random.Random(subject), []
    for number in range(functions):
        verb, noun = _VERBS[number % 8], _NOUNS[(number // 8 + len(subject)) % 8]
        parts.append(
            f"export async function {verb}{noun.title()}(id: number, country: string) {{\n"
            f"  const {noun} = await db.{noun}s.find({{ id, country }});\n"
            f'  if (!{noun}) throw new Error("{subject}: no such {noun}");\n'
            f"  const cents = {noun}.cents + {chance.randrange(90, 990)};\n"
            f'  await db.events.add({{ kind: "{noun}.{verb}", id, cents }});\n'
            f"  return {{ ...{noun}, cents }};\n}}\n"
        )
    return "\n".join(parts)


FILES = {
    "CLAUDE.md": MEMORY,
    "biome.json": '{\n  "linter": { "enabled": true },\n  "formatter": { "lineWidth": 100 }\n}\n',
    "package.json": (
        '{\n  "name": "fernway-shop",\n  "scripts": { "test": "vitest run" },\n'
        '  "devDependencies": { "@biomejs/biome": "2.2.0", "vitest": "3.2.4" }\n}\n'
    ),
    "pnpm-lock.yaml": "lockfileVersion: '9.0'\n",
    "db/schema.sql": SCHEMA,
    "src/cart.ts": f"{CART}\n{_module('cart', 56)}",
    "src/rates.ts": (
        "export const rates = { DE: 0.19, FR: 0.2, HU: 0.27, LU: 0.17 } as const;\n"
        "export type Country = keyof typeof rates;\n"
    ),
    "src/checkout.ts": _module("checkout", 64),
    "src/invoices.ts": _module("invoices", 52),
    "src/refunds.ts": _module("refunds", 36),
}

SYSTEM_PROMPT = (
    "You are a careful coding agent. These instructions are made up for the demo.\n\n"
    + "\n".join(
        f"- Before you {verb} anything to do with one {noun}, read the code that handles it, "
        "keep the change small, and say what you checked."
        for verb in _VERBS
        for noun in _NOUNS
    )
)


def _tool(name: str, purpose: str, examples: int) -> Json:
    notes = "".join(
        f"\n- To {_VERBS[n % 8]} the {_NOUNS[n // 8 % 8]} code, give an absolute path and "
        "check the answer before you go on."
        for n in range(examples)
    )
    schema = {"type": "object", "properties": {"input": {"type": "string"}}}
    return {"name": name, "description": purpose + notes, "input_schema": schema}


TOOLS = [
    _tool("Agent", "Hands a task to a subagent with a context of its own.", 60),
    _tool("Bash", "Runs a shell command.", 110),
    _tool("Edit", "Replaces one piece of text in a file.", 30),
    _tool("Grep", "Searches files for a pattern.", 30),
    _tool("Read", "Shows a file, with line numbers.", 30),
    _tool("mcp__tickets__search", "Searches the ticket tracker.", 150),
]


def install_log(lines: int) -> str:
    chance = random.Random(lines)
    fetched = (
        f"npm http fetch GET 200 {chance.choice(_VERBS)}-{chance.choice(_NOUNS)}@"
        f"{chance.randrange(9)}.{chance.randrange(30)}.{chance.randrange(9)} "
        f"{chance.randrange(20, 900)}ms"
        for _ in range(lines)
    )
    return "\n".join(["npm warn Found pnpm-lock.yaml", *fetched, f"added {lines} packages in 41s"])


def test_log(passed: int, failure: str = "") -> str:
    """As Vitest prints it. `failure` is a test's name, a colon and its message."""
    chance = random.Random(passed)
    lines = [
        f" ✓ src/{chance.choice(_NOUNS)}.test.ts > can {chance.choice(_VERBS)} case {number} "
        f"{chance.randrange(1, 40)}ms"
        for number in range(passed)
    ]
    if not failure:
        return "\n".join([*lines, "", f"      Tests  {passed} passed"])
    name, _, message = failure.partition(": ")
    lines.insert(passed // 2, f" × {name} 7ms")
    report = ["⎯⎯⎯⎯ Failed Tests 1 ⎯⎯⎯⎯", f" FAIL  {name}", f"AssertionError: {message}"]
    return "\n".join([*lines, "", *report, f"      Tests  1 failed | {passed} passed"])


def invoice_tests() -> str:
    cases = (
        f'test("{verb} one {noun} with its own rate", async () => {{\n'
        f'  const {noun} = await {verb}{noun.title()}(1, "HU");\n'
        f"  expect(vatOf({noun})).toBe(Math.round({noun}.cents * rates.HU));\n}});\n"
        for noun in _NOUNS
        for verb in _VERBS
    )
    return "\n".join(cases)


def by_a_colleague(cart: str) -> str:
    return cart.replace("const TAX = 0.19;\n\n", "").replace("TAX", "rates[country]")
