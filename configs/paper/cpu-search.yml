# Overrides for values.cfg that leave all of Table 3's space to the search, except for dropout.
components.values.model.lora_rank: 16
components.values.model.first_adapted_layer: 11
components.values.training_precision: int8
corpora.train.limit: 1500
corpora.dev.limit: 500
paper.epochs: 4
paper.adaptation: {epochs: 1, learning_rate: 0.002, batch_size: 32}
paper.learning_rate_factor: 1000
training.accumulate_gradient: 1
# Dropout would rule out keeping the frozen layers' states.
training.dropout: 0.0
