"""ContextLog: the context layer of an agent. `inspector` exports what is public."""
