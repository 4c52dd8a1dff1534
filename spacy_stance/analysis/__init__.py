"""What is done to a run: score, sample, learn, estimate, evaluate and adapt."""
