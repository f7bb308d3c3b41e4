"""The engine: sessions in; budgets, findings, plans and requests out. It imports no UI."""
