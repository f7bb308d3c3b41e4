"""Where a text went: the answer to "why did the model forget?"."""
