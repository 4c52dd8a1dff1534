# Overrides for values.cfg: each model trains on all the data until an epoch gains nothing on dev.
components.values.model.lora_rank: 16
components.values.model.first_adapted_layer: 11
components.values.training_precision: int8
paper.epochs: 5
paper.patience_epochs: 1
paper.adaptation: {epochs: 1, learning_rate: 0.0005, batch_size: 32}
training.batcher.size: 32
training.accumulate_gradient: 1
# Dropout would rule out keeping the frozen layers' states.
training.dropout: 0.0
# At 0.002, a quarter of the models end up giving every argument the same score.
training.optimizer.learn_rate.initial_rate: 0.0005
training.optimizer.learn_rate.warmup_steps: 10
