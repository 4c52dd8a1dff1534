"""What all networks share: base models, adapters, precision, tokens and checkpoints."""
