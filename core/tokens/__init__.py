"""Sizes and prices: the provider's usage figures, divided among items."""
