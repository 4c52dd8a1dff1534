# Overrides for values.cfg: one epoch of all the training data for each model, on a CPU.
components.values.model.lora_rank: 16
components.values.model.first_adapted_layer: 11
components.values.training_precision: int8
paper.epochs: 1
paper.adaptation: {epochs: 1, learning_rate: 0.002, batch_size: 32}
training.batcher.size: 32
training.accumulate_gradient: 1
# Dropout would rule out keeping the frozen layers' states.
training.dropout: 0.0
training.optimizer.learn_rate.initial_rate: 0.002
training.optimizer.learn_rate.warmup_steps: 10
# With no score weight, the last step's model is kept.
corpora.dev.limit: 1
training.score_weights: {values_official_f: 0.0}
