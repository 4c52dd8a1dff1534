# Overrides for stance.cfg: two epochs of all of VAST in the paper's layout and decoding, on a CPU.
components.stance.model.lora_rank: 16
components.stance.model.first_adapted_encoder_layer: 5
components.stance.training_precision: int8
training.batcher.size: 16
training.max_steps: 1684
training.eval_frequency: 421
# Dropout would rule out keeping the frozen layers' states.
training.dropout: 0.0
training.optimizer.learn_rate.initial_rate: 0.0005
training.optimizer.learn_rate.warmup_steps: 84
# These few only show progress: with no score weight, the last step's model is kept.
corpora.dev.limit: 20
training.score_weights: {stance_macro_f: 0.0}
