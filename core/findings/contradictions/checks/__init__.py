"""Each module holds claims against one sort of other side, and yields conflicts."""
