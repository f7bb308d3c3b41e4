"""What the agents' packages share. Nothing here belongs to one agent."""
