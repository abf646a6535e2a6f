"""What is learnt, from which data, and how that becomes a trajectory."""
