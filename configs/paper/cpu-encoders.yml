# Overrides for values.cfg: cpu-values.yml on a third of the data, to compare encoders.
components.values.model.lora_rank: 16
components.values.model.first_adapted_layer: 11
components.values.training_precision: int8
corpora.train.limit: 1500
corpora.dev.limit: 500
paper.epochs: 4
paper.patience_epochs: 1
paper.adaptation: {epochs: 1, learning_rate: 0.002, batch_size: 32}
training.batcher.size: 32
training.accumulate_gradient: 1
# Dropout would rule out keeping the frozen layers' states.
training.dropout: 0.0
training.optimizer.learn_rate.initial_rate: 0.002
training.optimizer.learn_rate.warmup_steps: 10
