# Overrides for stance.cfg: three epochs on the rows that have a Wikipedia lead, on a CPU.
components.stance.model.lora_rank: 16
components.stance.model.first_adapted_encoder_layer: 3
components.stance.target_weight: 0.0
components.stance.training_precision: int8
training.batcher.size: 12
training.max_steps: 250
training.eval_frequency: 250
# Dropout would rule out keeping the frozen layers' states.
training.dropout: 0.0
training.optimizer.learn_rate.initial_rate: 0.001
training.optimizer.learn_rate.warmup_steps: 20
# With no score weight, the last step's model is kept.
corpora.dev.limit: 2
training.score_weights: {stance_macro_f: 0.0}
