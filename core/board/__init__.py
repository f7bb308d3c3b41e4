"""Every session on the machine at once: listing, measuring and following them."""

ORDERS = {
    "recent": "working first, then the newest",
    "project": "by project",
    "fullness": "the fullest first",
    "size": "the largest first",
    "growth": "the fastest growing first",
    "left": "the soonest to compact first",
    "findings": "the most findings first",
}
