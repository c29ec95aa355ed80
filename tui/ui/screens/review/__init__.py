"""Review, where a plan is edited and approved."""
