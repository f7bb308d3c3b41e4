"""From English or Chinese text to claims: sentences, then terms, then clauses."""
