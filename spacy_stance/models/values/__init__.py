"""The network that finds the human values in an argument."""
