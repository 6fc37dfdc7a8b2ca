"""Green threads: the scheduler and monitors."""
