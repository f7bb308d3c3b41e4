"""What happens in the demo. Each step writes to the session or the project, then yields."""

from collections.abc import Iterator
from pathlib import Path

from inspector.core.clients.claude_code.writer import SessionWriter
from inspector.demo import shop
from inspector.demo.stage import Stage

_INSTRUCTION = "Never edit db/schema.sql: another team owns it."
_SUMMARY = """\
Summary of the work so far.

## Goal
Charge each EU country's own VAT at checkout, where 19% is now hard-coded.

## State
- src/rates.ts has the rates. A colleague has moved src/cart.ts over to them.
- Invoices still print one rate, and the test for Hungary fails.

## Next
Record the rate on each order, so that invoices can show it.
"""


class Story(Stage):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, shop.FILES)
        self.agent.user(
            f"Checkout charges 19% VAT everywhere. Use each EU country's own rate. {_INSTRUCTION}"
        )
        self.introduce()

    def steps(self) -> Iterator[str | None]:
        """A sentence is a caption, and gets a longer pause."""
        yield from self._explore()
        yield from self._go_wrong()
        yield from self._forget()

    def _explore(self) -> Iterator[str | None]:
        agent = self.agent
        yield "This session is made up. Every key works: press ? for help."
        hits = (
            "src/cart.ts:10:const TAX = 0.19;\nsrc/cart.ts:23:  return Math.round(net * (1 + TAX));"
        )
        agent.tool("Grep", {"pattern": "TAX|0\\.19"}, hits, "I'll find where the rate is set.")
        yield None
        self.read("src/checkout.ts")
        yield None
        self.read("biome.json")
        yield "CLAUDE.md says ESLint, and the project has Biome. Press 2 for the findings."
        self._delegate()
        yield None
        self.read("src/invoices.ts", "Invoices print the rate too, so they have to follow.")
        yield None
        self.read("src/cart.ts")
        yield None
        self.read("src/rates.ts")
        yield None
        for name in ("src/invoice.test.ts", "src/checkout.test.ts"):
            file, text = self.project / name, shop.invoice_tests()
            file.write_text(text, encoding="utf-8")
            agent.tool("Write", {"file_path": file.as_posix(), "content": text}, f"Wrote {name}.")
            yield None

    def _delegate(self) -> None:
        task, answer = (
            "Find what else assumes 19% VAT.",
            "Refunds use the stored total; only invoices assume 19%.",
        )
        path = self.session.with_suffix("") / "subagents/agent-survey.jsonl"
        path.parent.mkdir(parents=True)
        helper = SessionWriter(path, self.project.as_posix(), unlogged=9_000)
        helper.envelope = {"isSidechain": True, "agentId": "survey"}
        helper.user(task)
        helper.read("src/refunds.ts", shop.FILES["src/refunds.ts"])
        helper.reply(answer)
        arguments = {"description": "Survey uses of the VAT rate", "prompt": task}
        self.agent.tool("Agent", arguments, answer, toolUseResult={"agentId": "survey"})

    def _go_wrong(self) -> Iterator[str | None]:
        agent = self.agent
        agent.bash("npm install --verbose", shop.install_log(1_150), "The tests need dependencies.")
        yield "One install log takes more room than any file. Select it and press e to evict it."
        failure = "src/invoice.test.ts > Hungary: expected 12700, received 11900"
        agent.bash("pnpm test", shop.test_log(420, failure), failed=True)
        yield None
        agent.reply("One test fails: Hungary is still charged 19%. The cause is in `src/cart.ts`.")
        yield None
        cart = shop.by_a_colleague(shop.FILES["src/cart.ts"])
        (self.project / "src/cart.ts").write_text(cart, encoding="utf-8")
        agent.user("Makes sense. Please check refunds too.")
        yield "A colleague just changed src/cart.ts. The model still has the old text."
        self.read("src/refunds.ts", "Checking refunds as well.")
        yield None
        agent.bash("pnpm test --reporter verbose", shop.test_log(1_500, failure), failed=True)
        yield None
        agent.bash("npm ls --all", shop.install_log(1_300))
        yield "The window is nearly full. Press c to see your own compaction, before the agent's."

    def _forget(self) -> Iterator[str | None]:
        agent = self.agent
        agent.bash("pnpm test invoices", shop.test_log(1_480))
        yield None
        self.compact(_SUMMARY)
        yield f"The agent compacted. Its summary has lost your instruction: “{_INSTRUCTION}”"
        self.read("db/schema.sql", "The rate belongs on the order, so I'll add a column.")
        yield None
        column = "  country CHAR(2) NOT NULL,\n"
        self.edit("db/schema.sql", column, f"{column}  vat_rate NUMERIC(4, 3) NOT NULL,\n")
        yield None
        self.read("src/invoices.ts")
        yield None
        agent.reply("I added `vat_rate` to the orders table, and invoices will print it.")
        yield "So it edited db/schema.sql. Press / and ask why: type “never edit the schema”."
